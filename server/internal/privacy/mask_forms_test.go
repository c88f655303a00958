package privacy_test

import (
	"os"
	"strings"
	"testing"

	"snek/server/internal/privacy"
)

// readForms returns the forms in a file, which are parted by empty lines and by "== language" headings.
// The text between « and » is the secret.
func readForms(t testing.TB, name string) (forms []string) {
	t.Helper()
	content, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	for _, section := range strings.Split("\n"+string(content), "\n== ")[1:] {
		_, body, _ := strings.Cut(section, "\n")
		forms = append(forms, strings.Split(strings.TrimSpace(body), "\n\n")...)
	}
	return forms
}

// maskForm returns what Mask makes of a form, and what it should.
func maskForm(marked string) (got, want string) {
	var plain string
	for i, part := range strings.Split(strings.NewReplacer("·", "", "»", "«").Replace(marked), "«") {
		if plain += part; i%2 == 1 {
			part = strings.Repeat("~*", len(part))[:len(part)]
		}
		want += part
	}
	return privacy.Mask(plain), want
}

func TestMaskHidesBoundLiteralsAndNothingElse(t *testing.T) {
	forms := readForms(t, "forms.txt")
	t.Logf("%d forms", len(forms))
	for _, form := range append(forms, readForms(t, "ordinary.txt")...) {
		for _, marked := range []string{form, "\n" + form + "\n", strings.ReplaceAll(form+"\n", "\n", "\r\n")} {
			if got, want := maskForm(marked); got != want {
				t.Errorf("\n  in %q\n got %q", marked, got)
				break
			}
		}
	}
}

// The held-out forms were written after the rules. Move one that a rule is mended for to forms.txt, and write a new one.
func TestMaskHidesMostHeldOutForms(t *testing.T) {
	forms, hidden := readForms(t, "held_out.txt"), 0
	for _, form := range forms {
		got, _ := maskForm(form)
		before, rest, _ := strings.Cut(form, "«")
		secret, _, _ := strings.Cut(rest, "»")
		if strings.Trim(got[len(before):][:len(secret)], "~*") == "" {
			hidden++
		} else {
			t.Logf("missed: %s", form)
		}
	}
	if t.Logf("%d of %d forms are masked", hidden, len(forms)); hidden*100 < len(forms)*95 {
		t.Error("that is under 95%")
	}
}
