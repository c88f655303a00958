package screen

// The scrollback keeps its newest rows, within both limits.
const (
	MaxScrollbackRows  = 10_000
	MaxScrollbackBytes = 1 << 20
)

// A scrollback is text and the size of each row in it. What lies before start and oldest is evicted.
type scrollback struct {
	text          []byte
	sizes         []int
	start, oldest int
}

func (b *scrollback) rows() int { return len(b.sizes) - b.oldest }

func (b *scrollback) add(row []byte) {
	b.text, b.sizes = append(b.text, row...), append(b.sizes, len(row))
	for b.rows() > MaxScrollbackRows || len(b.text)-b.start > MaxScrollbackBytes {
		b.start += b.sizes[b.oldest]
		b.oldest++
	}
	if b.oldest > MaxScrollbackRows || b.start > MaxScrollbackBytes {
		b.text, b.sizes = append(b.text[:0], b.text[b.start:]...), append(b.sizes[:0], b.sizes[b.oldest:]...)
		b.start, b.oldest = 0, 0
	}
}
