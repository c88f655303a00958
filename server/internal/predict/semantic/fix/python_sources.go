package fix

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"snek/server/internal/predict/semantic/journal"
	"snek/server/internal/syntax"
	"snek/server/internal/text"
)

// Pyright proposes only names from the modules that it has already read, so snek finds the others itself.

// standardModules leaves out the modules whose names are more often a variable's, such as code and token.
var standardModules = strings.Fields(`abc argparse ast asyncio atexit base64 binascii bisect builtins bz2 calendar codecs collections
	configparser contextlib contextvars copy csv ctypes dataclasses datetime decimal difflib enum errno fcntl fnmatch fractions functools gc
	getpass gettext glob gzip hashlib heapq hmac html importlib inspect io ipaddress itertools json locale logging lzma math mimetypes mmap
	multiprocessing operator os pathlib pdb pickle pkgutil platform pprint random re secrets select selectors shlex shutil signal socket sqlite3
	ssl stat statistics string struct subprocess sys sysconfig tarfile tempfile termios textwrap threading time timeit tomllib traceback tty types
	typing unicodedata unittest uuid warnings weakref webbrowser zipfile zlib zoneinfo`)

// standardNames holds the names that are usually imported alone, by module.
var standardNames = map[string]string{
	"abc":                "ABC ABCMeta abstractmethod",
	"argparse":           "ArgumentParser",
	"collections":        "ChainMap Counter OrderedDict defaultdict deque namedtuple",
	"collections.abc":    "AsyncIterator Awaitable Callable Generator Iterable Iterator Mapping MutableMapping Sequence",
	"concurrent.futures": "ProcessPoolExecutor ThreadPoolExecutor as_completed",
	"contextlib":         "ExitStack asynccontextmanager contextmanager nullcontext suppress",
	"copy":               "deepcopy",
	"dataclasses":        "asdict dataclass",
	"datetime":           "datetime timedelta timezone",
	"decimal":            "Decimal",
	"enum":               "Enum IntEnum StrEnum",
	"fractions":          "Fraction",
	"functools":          "cached_property lru_cache partial reduce update_wrapper wraps",
	"io":                 "BytesIO StringIO",
	"itertools":          "groupby islice zip_longest",
	"operator":           "attrgetter itemgetter",
	"pathlib":            "Path PurePath",
	"pprint":             "pformat pprint",
	"textwrap":           "dedent",
	"types":              "ModuleType SimpleNamespace TracebackType",
	"unittest.mock":      "MagicMock Mock",
	"urllib.parse":       "urlencode urljoin urlparse urlsplit",
	"uuid":               "UUID uuid4",
}

var datetimeMember = regexp.MustCompile(`^\.(date|datetime|time|timedelta|timezone|UTC)\b`)

// standardBinding returns the standard library's import for a name, given the code that follows it.
func standardBinding(name, after string) (binding, bool) {
	if strings.HasPrefix(after, ".") && slices.Contains(standardModules, name) && (name != "datetime" || datetimeMember.MatchString(after)) {
		return binding{module: name}, true
	}
	for module, names := range standardNames {
		if slices.Contains(strings.Fields(names), name) {
			return binding{module: module, item: name}, true
		}
	}
	return binding{}, false
}

// isUnusualSource reports whether a server's proposal is from a private module, or from a backport of the standard library.
func isUnusualSource(b binding) bool {
	return b.module == "typing_extensions" || strings.HasPrefix(b.module, "_")
}

// definingBindings returns an import from each of the files that declares a name at its top level.
func definingBindings(now journal.Texts, file text.File, own string, files map[string]string, name string) (found []binding) {
	declaration := regexp.MustCompile(`(?m)^(?:(?:async def|def|class) ` + name + `\b|` + name + ` *(?::.*)?=[^=])`)
	for _, other := range slices.Sorted(maps.Keys(files)) {
		isTest := strings.HasPrefix(path.Base(other), "test_") || strings.HasSuffix(other, "_test.py")
		if other != own && !isTest && declaration.MatchString(syntax.Of(file).Scan(files[other]).Code) {
			if module := moduleName(now, file, own, other); module != "" {
				found = append(found, binding{module: module, item: name})
			}
		}
	}
	return found
}

// moduleName returns the name by which the file at own imports another, in the style of its other imports. It is empty
// for a script in another folder.
func moduleName(now journal.Texts, file text.File, own, other string) string {
	dotted := func(below string) string {
		return strings.ReplaceAll(strings.TrimSuffix(strings.TrimSuffix(below, path.Ext(below)), "/__init__"), "/", ".")
	}
	top := path.Dir(other)
	for {
		if _, isPackage := now.File(top + "/__init__.py"); !isPackage {
			break
		}
		top = path.Dir(top)
	}
	below, isNear := strings.CutPrefix(other, path.Dir(own)+"/")
	switch {
	case isNear && top != path.Dir(own) && strings.Contains(file.Doc.Slice(0, maxHeadBytes), "from ."):
		return "." + strings.TrimSuffix(dotted(below), "__init__")
	case top != path.Dir(other):
		return dotted(strings.TrimPrefix(other, top+"/"))
	case isNear:
		return dotted(below)
	}
	return ""
}
