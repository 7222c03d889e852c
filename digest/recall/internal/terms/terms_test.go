package terms

import (
	"math/bits"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// holds reports whether a text has enough of every word of a query.
func holds(text, query string) bool {
	list := new(Cutter).Append(nil, text, true)
	q := Parse(query)
	var set uint64
	for _, term := range strings.Fields(string(list)) {
		if i := slices.Index(q.Terms, term); i >= 0 {
			set |= 1 << i
		}
	}
	return len(q.Words) > 0 && !slices.ContainsFunc(q.Words, func(w Word) bool {
		return set&w.Whole == 0 && bits.OnesCount64(set&w.Pieces) < w.Need
	})
}

func TestFinds(t *testing.T) {
	for _, c := range [][2]string{
		{"the deployment was retried", "deploying retries"},
		{"adding migrations", "added migration"},
		{"statuses of the connections", "status connected"},
		{"const maxRetryCount = 3", "max_retry_count"},
		{"MAX_RETRY_COUNT", "retry count"},
		{"new HTTPServer()", "http server"},
		{"pushed to github", "GitHub"},
		{"pushed to GitHub", "github"},
		{"three URLs", "url"},
		{"edit /home/dev/shop/cart/total_test.go:41", "cart/total_test.go"},
		{`C:\shop\cart\total.go`, "cart/total.go"},
		{"cfg.maxRetry", "maxretry"},
		{"كَتَبَ الـــولد", "كتب الولد"},
		{"שלום", "שָׁלוֹם"},
		{"ज़रूरी", "जरूरी"},
		{"rerun with --dry-run", "dryRun"},
		{"le café de Zürich", "cafe ZURICH"},
		{"cafe\u0301", "café"},
		{"ПРОВЕРКА базы", "проверка"},
		{"ＡＰＩキー", "api"},
		{"データベースの接続がタイムアウトしました", "データベースに接続できない"},
		{"ﾃﾞｰﾀﾍﾞｰｽ", "データベース"},
		{"秘密鍵を更新", "鍵"},
		{"これはすしです", "すし"},
		{"请修复数据库连接问题", "数据库"},
		{"테스트가 실패했습니다", "테스트를 실패한"},
		{"값을 바꿔", "값"},
		{"\u1112\u1161\u11ab\u1100\u1173\u11af.txt", "한글"},
		{"ฐานข้อมูลล่ม", "ข้อมูล"},
		{"to be or not to be", "to be"},
		{"cache near the end", `"cache* NEAR(end) AND`},
		{"⚠️warning", "warning"},
	} {
		if !holds(c[0], c[1]) {
			t.Errorf("%q does not find %q", c[1], c[0])
		}
	}
}

func TestDoesNotFind(t *testing.T) {
	for _, c := range [][2]string{
		{"the total", "total.go"},
		{"retry it", "retryLimit"},
		{"アップデート", "データベース"},
		{"정말", "정의"},
		{"sha1", "sha256"},
		{"what is the point", "what is the budget"},
		{"anything", "?!"},
	} {
		if holds(c[0], c[1]) {
			t.Errorf("%q finds %q", c[1], c[0])
		}
	}
}

// FuzzTerms checks what the index relies on: FTS5 takes each term as one token,
// and a text is found by its own words.
func FuzzTerms(f *testing.F) {
	for _, seed := range []string{"a_b.c-d__e", "ies sses eed ing", "ｶﾞ ゙ ㈱ ﷺ ½", "\xff값을x", "ͺ ゛ ㌀"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		check := func(term string) {
			notToken := func(r rune) bool { return r < utf8.RuneSelf && !isLower(byte(r)) && !isDigit(byte(r)) }
			if term == "" || !utf8.ValidString(term) || strings.ContainsFunc(term, notToken) {
				t.Fatalf("%q gave the term %q", text, term)
			}
		}
		new(Cutter).Each(text, func(term []byte, _, _ int) { check(string(term)) })
		q := Parse(text)
		for _, term := range q.Terms {
			check(term)
		}
		if len(q.Words) > 0 && len(q.Terms) < MaxQuery && !holds(text, text) {
			t.Fatalf("%q does not find itself", text)
		}
	})
}
