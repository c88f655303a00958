package config_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"snek/server/internal/config"
)

func TestSaveKeepsEverythingElse(t *testing.T) {
	const fresh = `{"provider":"local","model":{"model_name":"m"}}`
	for before, want := range map[string]string{
		"":     fresh,
		"null": fresh,
		"\uFEFF{\"z\": 1.50,\r\n\"Model\": {\"api_key\": \"<k>\", \"MODEL_NAME\": \"old\"}}": `{"z":1.50,"Model":{"api_key":"<k>","MODEL_NAME":"m"},"provider":"local"}`,
		`{"a":1,,}`: `{"a":1,,}`,
		`{/*mine*/"model":{"model_name":"old"/*why*/},}`: `{/*mine*/"model":{"model_name":"m"/*why*/},"provider":"local",}`,
		`{"model":"x"}`: `{"model":"x"}`,
	} {
		home := t.TempDir()
		own, link := filepath.Join(home, "dotfile"), filepath.Join(home, "snek", "config.json")
		for _, err := range []error{os.WriteFile(own, []byte(before), 0o640), os.Mkdir(filepath.Dir(link), 0o700), os.Symlink(own, link)} {
			if err != nil {
				t.Fatal(err)
			}
		}
		_, err := config.Save(map[string]string{"XDG_CONFIG_HOME": home},
			config.Assignment{Name: "provider", Value: "local"}, config.Assignment{Name: "model.model_name", Value: "m"})
		after, _ := os.ReadFile(own)
		if got := strings.Join(strings.Fields(string(after)), ""); got != want || (err != nil) != (want == before) {
			t.Errorf("%q became %s, %v", before, got, err)
		}
	}
}
