package redact

// Clean makes a text fit to be shown or passed on: [Plain], then [Mask]. Cut it
// only afterwards, or half a secret may be left that no longer looks like one.
func Clean(s string) string { return Mask(Plain(s)) }
