package install

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func TestMarketplaceLeadsToThePlugin(t *testing.T) {
	marketplace, err := os.ReadFile("../.claude-plugin/marketplace.json")
	if err != nil {
		t.Fatal(err)
	}
	entry := gjson.GetBytes(marketplace, "plugins.0")
	manifest, err := os.ReadFile(filepath.Join("..", entry.Get("source").Str, ".claude-plugin/plugin.json"))
	if err != nil {
		t.Fatal(err)
	}
	if listed, own := entry.Get("name").Str, gjson.GetBytes(manifest, "name").Str; listed != pluginName || own != pluginName {
		t.Errorf("the plugin is listed as %q and calls itself %q, want %q", listed, own, pluginName)
	}
}

func TestSkillWithoutThePlugin(t *testing.T) {
	got := recallSkill().text("carryover-recall", "/my $tools/carryover")
	if !strings.Contains(got, "\n'/my $tools/carryover' recall ") || !strings.Contains(got, "name: carryover-recall\n") || strings.Contains(got, "PLUGIN") {
		t.Errorf("got:\n%s", got)
	}
}
