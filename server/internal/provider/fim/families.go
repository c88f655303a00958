package fim

import (
	"slices"
	"strings"

	"snek/server/internal/predict"
	"snek/server/internal/prompt"
	"snek/server/internal/provider/codestral"
)

// A family is the set of tokens that a line of models was trained on.
type family struct {
	name string
	// hints are parts of its models' names, in lower case and without separators.
	hints []string
	// heading introduces the current file. It is sent only after context.
	heading func(path string) string
	snippet func(predict.Snippet) string
	render  func(p page) string
	// stops are the likeliest first, since servers take only a few.
	stops []string
}

// A page is what fills a template. Without context, its heading is empty too.
type page struct{ context, heading, path, before, after string }

// repository stands in for the project's name, which a model has no need to know.
const repository = "workspace"

func ifContext(p page, s string) string {
	if p.context == "" {
		return ""
	}
	return s
}

// headed returns the snippet form in which other files start as the current one does.
func headed(heading func(string) string, end string) func(predict.Snippet) string {
	return func(s predict.Snippet) string { return heading(s.Path) + prompt.Described(s) + end }
}

func after(token string) func(string) string {
	return func(path string) string { return token + path + "\n" }
}

// families are tried in order: a name such as "deepseek-r1-distill-qwen" is of its base's family.
var families = []family{
	{
		name: "qwen", hints: []string{"qwen"},
		heading: after("<|file_sep|>"), snippet: headed(after("<|file_sep|>"), ""),
		render: func(p page) string {
			return ifContext(p, "<|repo_name|>"+repository+"\n") + p.context + p.heading +
				"<|fim_prefix|>" + p.before + "<|fim_suffix|>" + p.after + "<|fim_middle|>"
		},
		stops: []string{"<|endoftext|>", "<|file_sep|>", "<|fim_pad|>", "<|im_end|>"},
	},
	{
		name: "deepseek", hints: []string{"deepseekcoder"},
		heading: after("#"), snippet: headed(after("#"), ""),
		render: func(p page) string {
			return "<｜fim▁begin｜>" + p.context + p.heading + p.before + "<｜fim▁hole｜>" + p.after + "<｜fim▁end｜>"
		},
		stops: []string{"<｜end▁of▁sentence｜>", "<|EOT|>", "<｜fim▁begin｜>", "<｜fim▁hole｜>"},
	},
	{
		// Granite has StarCoder's tokens before version 4.
		name: "starcoder", hints: []string{"starcoder", "stablecode", "granite3", "granitecode", "granite8bcode", "granite20bcode"},
		heading: after(""), snippet: headed(after("<file_sep>"), ""),
		render: func(p page) string {
			return ifContext(p, "<repo_name>"+repository+p.context+"<file_sep>") +
				"<fim_prefix>" + p.heading + p.before + "<fim_suffix>" + p.after + "<fim_middle>"
		},
		stops: []string{"<|endoftext|>", "<file_sep>", "<fim_prefix>", "<fim_suffix>"},
	},
	{
		name: "codellama", hints: []string{"codellama"},
		heading: after("# "), snippet: headed(after("# "), "\n"),
		render: func(p page) string {
			return "<PRE> " + p.context + p.heading + p.before + " <SUF>" + p.after + " <MID>"
		},
		stops: []string{"<EOT>", "<PRE>", "<SUF>", "<MID>", "</s>"},
	},
	{
		name: "codegemma", hints: []string{"codegemma"},
		heading: after(""), snippet: headed(after(""), "<|file_separator|>"),
		render: func(p page) string {
			return p.context + p.heading + "<|fim_prefix|>" + p.before + "<|fim_suffix|>" + p.after + "<|fim_middle|>"
		},
		stops: []string{"<|file_separator|>", "<|fim_prefix|>", "<end_of_turn>", "<eos>"},
	},
	{
		name: "codestral", hints: []string{"codestral"},
		heading: codestral.Heading, snippet: codestral.Snippet,
		render: func(p page) string { return "[SUFFIX]" + p.after + "[PREFIX]" + p.context + p.heading + p.before },
		stops:  codestral.Stops,
	},
	{
		name: "seed", hints: []string{"seedcoder"},
		heading: after("<filename>"), snippet: headed(after("<filename>"), "\n"),
		render: func(p page) string {
			return "<[fim-suffix]>" + p.after + "<[fim-prefix]>" + p.context + p.heading + p.before + "<[fim-middle]>"
		},
		stops: []string{"<[end▁of▁sentence]>", "<[fim-suffix]>", "<[fim-prefix]>", "<[fim-middle]>"},
	},
	{
		name: "mellum", hints: []string{"mellum"},
		heading: after("<filename>"), snippet: headed(after("<filename>"), "\n"),
		render: func(p page) string {
			return p.context + "<filename>" + p.path + "\n<fim_suffix>" + p.after + "<fim_prefix>" + p.before + "<fim_middle>"
		},
		stops: []string{"<|endoftext|>", "<filename>", "<fim_suffix>", "<fim_prefix>"},
	},
	{
		name: "granite", hints: []string{"granite4"},
		heading: after("<|filename|>"), snippet: headed(after("<|filename|>"), ""),
		render: func(p page) string {
			return p.context + p.heading + "<|fim_prefix|>" + p.before + "<|fim_suffix|>" + p.after + "<|fim_middle|>"
		},
		stops: []string{"<|end_of_text|>", "<|filename|>", "<|fim_pad|>", "<|start_of_role|>"},
	},
}

// suffixHints name hosted models whose servers add the tokens.
var suffixHints = []string{"gpt35turboinstruct", "deepseekchat", "deepseekv", "mercurycoder"}

var dropSeparators = strings.NewReplacer("-", "", "_", "", ".", "", " ", "")

func hinted(name string, hints []string) bool {
	return slices.ContainsFunc(hints, func(hint string) bool { return strings.Contains(name, hint) })
}

// familyOf returns a model's family, or nil for the suffix field. Known is false when that is a guess.
func familyOf(modelName string) (f *family, known bool) {
	name := dropSeparators.Replace(strings.ToLower(modelName))
	// The last part of a path says more than the folder or owner before it.
	for _, part := range []string{name[strings.LastIndexByte(name, '/')+1:], name} {
		for i := range families {
			if hinted(part, families[i].hints) {
				return &families[i], true
			}
		}
	}
	return nil, hinted(name, suffixHints)
}
