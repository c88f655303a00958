package privacy_test

import (
	"strings"
	"testing"

	"snek/server/internal/privacy"
)

const keyLine = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC/KcwggSjAgEAAoIBAQC7VJT+t9Us8cKj"

// The text between « and » must be hidden, and no other. All keys are made up,
// and · splits them so that secret scanners pass over this file.
var maskCases = []string{
	`id := "«AKIA·IOSFODNN7EXAMPLE»"`,
	`half := "«AKIA·IOSFODNN7»`,
	`"a\n«AKIA·IOSFODNN7EXAMPLE»"`,
	`KEY_«AKIA·IOSFODNN7EXAMPLE»`,
	`// «ghp_·a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8»`,
	`New("«sk-·proj-abcDEF123456_ghiJKL7890-mnoPQR»")`,
	`«xoxb-·1234567890-abcdefghij»`,
	`«AIza·SyA1234567890abcdefghijklmnopqrstuv»`,
	`x = «eyJ·hbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2lnbmF0dXJl»;`,
	`Authorization: Bearer «0a1b2c3d4e5f6a7b»`,
	`postgres://app:«s3cr@t!»@db.example/x`,
	`password = "«correcthorse»"`,
	`password = "«correct horse battery»"`,
	`password := "«half-typed»` + "\nnext()",
	`{"apiKey": "«abc\"defgh»", "n": 1}`,
	`const API_KEY: &str = "«abcdefgh»";`,
	`var clientSecret string = "«abcdefgh»"`,
	`env["DB_PASSWORD"] = '«пароль-один»'`,
	`:secret => b"«abcdefgh»"`,
	`export AWS_SECRET_ACCESS_KEY=«wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY»`,
	`aws_secret_access_key = «wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY»`,
	`run --password=«swordfish» -v`,
	`get("/x?api_key=«swordfish»&a=1")`,
	"db:\n  password: «hunter2!»\n  port: 1",
	`token = "«abcdef1234567890»"`,
	`signingKey = "«9f86d081884c7d659a2feaa0c55ad015»"`,
	"-----BEGIN RSA PRIVATE· KEY-----\n«" + keyLine + "»\n«abc=»\n-----END RSA PRIVATE KEY-----\nnext",
	"-----BEGIN PRIVATE· KEY-----\r\nProc-Type: 4,ENCRYPTED\r\n\r\n«MIIEvQIBADAN»\r\n-----END",
	`"-----BEGIN PRIVATE· KEY-----\n«MIIEvQIBADAN»\n«abc=»\n-----END PRIVATE KEY-----\n", "b"`,
	"\"-----BEGIN PRIVATE· KEY-----\\n\" +\n\t\"«MIIEvQIBADAN»\\n\" +\n\t\"«abc»\\n\" +\n\t\"-----END",
	"-----BEGIN PRIVATE· KEY----- «MIIEvQIBADAN abc=» -----END",
	"«" + keyLine + "»\n",

	`password = request.form["password"]`,
	`connect(password=password, token=token2)`,
	"password := readPassword2()\nsecret = other_secret\n",
	`PASSWORD=$DB_PASSWORD PASSWORD=os.getenv("X")`,
	`password: "${DB_PASSWORD}", secret: "{{ vault }}", apiKey: "<your key>"`,
	`password: "Enter your password", PASSWORD = "password", api_key = "OPENAI_API_KEY"`,
	`cacheKey = "user_profile_v2_settings"; key = "Float64BitsToUint64"; token = "identifier"`,
	`passwordField = "user_pw"; author = "someone-else"`,
	`class="task-runner-configuration sk-fading-circle" hf_hub_download npm_package_version ASIA_PACIFIC`,
	`http://localhost:8080/a@b postgres://%s:%s@%s postgres://app:${PASS}@db`,
	`sum = "9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08"`,
	"header := \"-----BEGIN PRIVATE· KEY-----\"\nreturn header\n}",
	`// Basic authentication uses a Bearer token.`,
	`https://example.com/python/cpython/blob/89aa4694fc8c6d190325ef8ed6ce6a6b8efb3e50/Lib/ast.py`,
	`use secret::Base64Decoder2`,
}

func TestMask(t *testing.T) {
	for _, marked := range maskCases {
		got, want := maskForm(marked)
		if got != want {
			t.Errorf("\n  in %q\n got %q", marked, got)
		}
		if privacy.HasMask(got) != strings.Contains(marked, "«") {
			t.Errorf("HasMask(%q) is wrong", got)
		}
	}
}

func FuzzMask(f *testing.F) {
	for _, marked := range append(readForms(f, "forms.txt"), maskCases...) {
		f.Add(strings.NewReplacer("·", "", "«", "", "»", "").Replace(marked))
	}
	f.Fuzz(func(t *testing.T, s string) {
		got := privacy.Mask(s)
		if len(got) != len(s) {
			t.Fatalf("length went from %d to %d", len(s), len(got))
		}
		for i := range len(s) {
			if got[i] != s[i] && (s[i] == '\n' || got[i] != '~' && got[i] != '*') {
				t.Fatalf("byte %d went from %q to %q", i, s[i], got[i])
			}
		}
	})
}

func BenchmarkMask(b *testing.B) {
	for name, unit := range map[string]string{
		"code":        "\tif value, ok := settings.Lookup(key); ok {\n\t\tresult.Name = \"unnamed\" // a default\n\t}\n",
		"near-misses": "key=sk-a://password:PASSWORD=$",
		"one-word":    "sk-a-",
	} {
		s := strings.Repeat(unit, 14<<10/len(unit))
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(s)))
			for b.Loop() {
				privacy.Mask(s)
			}
		})
	}
}
