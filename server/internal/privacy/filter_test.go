package privacy

import (
	"strings"
	"testing"
)

func checkFilter(t *testing.T, f Filter, excluded, kept string) {
	t.Helper()
	for want, paths := range map[bool]string{true: excluded, false: kept} {
		for path := range strings.FieldsSeq(paths) {
			if f.Excludes(path) != want {
				t.Errorf("Excludes(%q) is not %v", path, want)
			}
		}
	}
}

func TestTheZeroFilterKnowsSecretsFromSource(t *testing.T) {
	checkFilter(t, Filter{},
		`.env .ENV app/.env.production prod.env .env~ .envrc tls/server.KEY cert.pem.bak id_rsa deploy/id_ed25519_work
		credentials aws_credentials.csv client_secret_12.json config/Secrets.yml secrets/db .ssh/config home/.aws/config
		.netrc .npmrc .docker/config.json .config/gcloud/x.db prod.tfvars .zsh_history .git/config sub/.git/HEAD
		.snek/config.json .config/snek/config.json`,
		`main.go credentials.go secret_test.go secrets/store.go docs/secrets.md env.go environment.yml keys.lua keyboard.json
		secretary.json id_rsa.go .gitignore .github/workflows/ci.yml .snekignore config.json Makefile
		.git/COMMIT_EDITMSG .git/worktrees/a/MERGE_MSG`)
}

func TestPatternsAddToTheDefaults(t *testing.T) {
	checkFilter(t, NewFilter([]string{"*.csv", "!open.csv", "!.env", "/Private/"}, nil), ".env a.csv x/A.CSV private/a.go", "open.csv x/private/a.go")
}

func TestAllowLiftsOnlyDefaults(t *testing.T) {
	checkFilter(t, NewFilter([]string{"*.csv"}, []string{".env.example", "*.csv", "testdata/"}), ".env a.csv testdata/a.csv", ".env.example testdata/a.pem")
}

func BenchmarkExcludes(b *testing.B) {
	f := NewFilter([]string{"*.csv", "private/", "docs/**/draft-*"}, nil)
	for b.Loop() {
		f.Excludes("server/internal/provider/builtin/predict.go")
	}
}
