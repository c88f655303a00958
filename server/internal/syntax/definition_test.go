package syntax_test

import (
	"strings"
	"testing"

	"snek/server/internal/syntax"
)

func TestDefined(t *testing.T) {
	// Each line defines "name", or has "use" and defines nothing.
	for language, lines := range map[string][]string{
		"go": {
			"func name(a int) {", "func (s *T[K]) name(", "type name struct {", "var name = 1", "func name[T any]() {",
			"\tvar use = 1", "\tuse(t, func() {", "\tfunc() use {", "\tif use(a) {", "\tgo use(a)", "// func use() {", "\tuse = f(1)",
		},
		"python": {"def name(a):", "    async def name(self):", "class name(Base):", "name = 3", "    return use(a)", "    use(a)"},
		"rust": {
			"pub(crate) const fn name<T>(", "    pub async fn name(&self) {", "pub struct name(u8);", "macro_rules! name {",
			"    let use = 1;", "    match use(a) {", "    Use(a) => {",
		},
		"typescript": {"export default async function* name(", "export const name = (a) => {", "  private name(a: T): void {", "  use(() => {"},
		"lua":        {"local function name(a)", "function M.sub:name(a)", "M.name = function(a)", "M.use = 3", "  use(function()"},
		"c": {
			"static struct node *name(int a)", "name(int a)", "#define name(a) a", "struct name {", "void Thing::name() const {",
			"    struct use *next;", "int use(int a);", "    x = use(a,", "    else use(a)", "    use(a,",
		},
		"java":     {"    public static List<T> name(int a) {", "public class name extends B {", "        throw new use(a,"},
		"markdown": {"def use(a):", "type use here"},
	} {
		for _, line := range lines {
			name, at := syntax.ByID(language).Defined(line + "\n")
			if want := strings.Index(line, "name"); want < 0 && name != "" || want >= 0 && (name != "name" || at != want) {
				t.Errorf("%s %q: got %q at %d", language, line, name, at)
			}
		}
	}
}
