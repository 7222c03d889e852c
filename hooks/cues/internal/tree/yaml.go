package tree

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
)

// The limits on one document.
const (
	MaxDepth       = 64
	maxAliasValues = 50_000
	maxAliasBytes  = 1 << 20
)

// SyntaxError is YAML that cannot be read, or that passes a limit.
type SyntaxError struct {
	At      Position
	Problem string
}

func (e *SyntaxError) Error() string { return e.Problem }

// Document is YAML text and the value that it holds.
type Document struct {
	Root     Value
	text     string
	comments map[string]bool // each line of comment that the library reports
}

// ParseYAML reads one document, with its aliases expanded. Every error is a
// *SyntaxError.
func ParseYAML(text string) (*Document, error) {
	root, err := decode(text)
	if err != nil {
		return nil, err
	}
	doc := &Document{text: text, comments: map[string]bool{}}
	doc.collectComments(root)
	if len(root.Content) == 1 {
		doc.Root, err = new(expander).value(root.Content[0], 1, nil)
	}
	return doc, err
}

func decode(text string) (root *yaml.Node, err error) {
	defer func() {
		// The library panics where it meets a state that it does not expect.
		if r := recover(); r != nil {
			err = &SyntaxError{Problem: fmt.Sprint("bad YAML: ", r)}
		}
	}()
	dec := yaml.NewDecoder(strings.NewReader(text))
	root = new(yaml.Node)
	if err = dec.Decode(root); err == nil {
		var next yaml.Node
		if err = dec.Decode(&next); err == nil {
			return nil, &SyntaxError{Position{next.Line, next.Column}, "a second YAML document starts here"}
		}
	}
	if errors.Is(err, io.EOF) {
		return root, nil
	}
	fault, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return nil, &SyntaxError{Problem: "bad YAML: " + err.Error()}
	}
	at := Position{fault.Mark.Line, fault.Mark.Column}
	if fault.Stage == yaml.ReaderStage { // which counts only bytes
		at = PositionOf(text, fault.Mark.Index)
	}
	if strings.HasPrefix(fault.Message, "exceeded max depth") {
		return nil, tooDeep(at)
	}
	return nil, &SyntaxError{at, "bad YAML: " + fault.Message}
}

// PositionOf turns a byte offset in text into a position.
func PositionOf(text string, offset int) Position {
	if offset < 0 || offset > len(text) {
		return Position{}
	}
	before := text[:offset]
	return Position{strings.Count(before, "\n") + 1, utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]) + 1}
}

func tooDeep(at Position) error {
	return &SyntaxError{at, fmt.Sprintf("nested more than %d levels deep, which is the limit", MaxDepth)}
}

func (d *Document) collectComments(n *yaml.Node) {
	for _, comment := range []string{n.HeadComment, n.LineComment, n.FootComment} {
		for line := range strings.Lines(comment) {
			d.comments[strings.TrimSpace(line)] = true
		}
	}
	for _, child := range n.Content {
		d.collectComments(child)
	}
}

// expander turns nodes into values, and counts what aliases add.
type expander struct{ values, bytes int }

// value converts n. Below an alias, via is the outermost one.
func (e *expander) value(n *yaml.Node, depth int, via *yaml.Node) (Value, error) {
	at := Position{n.Line, n.Column}
	if n.Kind == yaml.AliasNode {
		if via == nil {
			via = n
		}
		v, err := e.value(n.Alias, depth, via)
		v.At, v.block = at, false
		return v, err
	}
	blame := at
	if via != nil {
		blame = Position{via.Line, via.Column}
		e.values++
		e.bytes += len(n.Value)
	}
	switch {
	case depth > MaxDepth:
		return Value{}, tooDeep(blame)
	case e.values > maxAliasValues || e.bytes > maxAliasBytes:
		return Value{}, &SyntaxError{blame, fmt.Sprintf("aliases expand past the limit of %d values or %d MiB of text", maxAliasValues, maxAliasBytes>>20)}
	}
	v := Value{At: at}
	if n.Style&yaml.TaggedStyle != 0 {
		v.tag = n.Tag
	}
	if n.Kind == yaml.ScalarNode {
		v.Kind, v.Text = scalarKind(n), n.Value
		return v, nil
	}
	children := make([]Value, len(n.Content))
	for i, child := range n.Content {
		var err error
		if children[i], err = e.value(child, depth+1, via); err != nil {
			return v, err
		}
	}
	v.block = n.Style&yaml.FlowStyle == 0
	if n.Kind == yaml.SequenceNode {
		v.Kind, v.Items = List, children
		return v, nil
	}
	v.Kind = Map
	seen := make(map[string]Position, len(children)/2)
	for i := 0; i+1 < len(children); i += 2 {
		key := children[i]
		id := key.Identity()
		if first, ok := seen[id]; ok {
			return v, &SyntaxError{key.At, fmt.Sprintf("the key %.60s is already on line %d", id, first.Line)}
		}
		seen[id] = key.At
		v.Fields = append(v.Fields, Field{key, children[i+1]})
	}
	return v, nil
}

func scalarKind(n *yaml.Node) Kind {
	switch {
	case n.Style == 0:
		return plainKind(n.Value)
	case n.Tag == "!!float" && plainKind(n.Value) == Int:
		if _, ok := parseFloat(n.Value); ok {
			return Float
		}
	case n.Tag == "!!null", n.Tag == "!!bool", n.Tag == "!!int", n.Tag == "!!float":
		return plainKind(n.Value)
	}
	return String
}

// YAML returns v in block style, with dashes not indented under their key.
func (v Value) YAML() (string, error) {
	text, err := yaml.Dump(v.node(), yaml.WithV3Defaults(), yaml.WithIndent(2), yaml.WithCompactSeqIndent(), yaml.WithLineWidth(-1))
	return string(text), err
}

func (v Value) node() *yaml.Node {
	n := &yaml.Node{Kind: yaml.ScalarNode, Value: v.Text}
	switch v.Kind {
	case List:
		n.Kind = yaml.SequenceNode
		for _, item := range v.Items {
			n.Content = append(n.Content, item.node())
		}
	case Map:
		n.Kind = yaml.MappingNode
		for _, f := range v.Fields {
			key := f.Key.node()
			if f.Key.Kind == Null && f.Key.Text == "" {
				key.Value = "null" // the library would write an empty string
			}
			n.Content = append(n.Content, key, f.Value.node())
		}
	case String:
		n.Tag = "!!str"
		// On one line, no part of a string can pass for a fence or a comment.
		if plainKind(v.Text) != String || strings.ContainsAny(v.Text, lineBreaks+"\n") {
			n.Style = yaml.DoubleQuotedStyle
		}
	}
	if v.tag != "" {
		n.Tag = v.tag
		n.Style |= yaml.TaggedStyle
	}
	return n
}

// Text returns what the document was read from.
func (d *Document) Text() string { return d.text }
