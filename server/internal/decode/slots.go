package decode

import (
	"context"
	"errors"
	"math/bits"
	"time"
	"unicode/utf8"

	"snek/server/internal/model"
	"snek/server/internal/prompt"
)

const (
	// growPause is how long typing must rest before a longer prompt is read.
	growPause = 250 * time.Millisecond
	// With one slot, reading a longer prompt evicts the one in use, so the rest must be longer.
	evictPause = time.Second
	// slowRequest is the wait for one list past which a key is first answered without it.
	slowRequest = 100 * time.Millisecond
)

// spare returns the slot that does not serve keys, if there is one. The caller holds mu.
func (d *Decoder) spare() int { return (d.serving + 1) % d.slotCount }

// fullSize returns the size of a full prompt. It moves in steps, so that noise in the speed does not change the prompt. The caller holds mu.
func (d *Decoder) fullSize() int {
	size := d.speed.bytes(fullTime, fullBytes)
	step := 1 << (bits.Len(uint(size)) - 2)
	return size / step * step
}

// PromptTokens returns the most that this server should be given to read while a user waits, or 0 if its speed is not known.
func (d *Decoder) PromptTokens() int {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.speed == 0 {
		return 0
	}
	return d.fullSize() / prompt.Bytes(1)
}

// Evicted tells the decoder that another request has used the server's first slot.
func (d *Decoder) Evicted() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.slots[0] = slot{}
}

// choose picks the slot and window that serve a request, and reports whether the server will be slow to answer.
func (d *Decoder) choose(s *site) (index int, w window, slow bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	affordable := d.speed.bytes(firstTime, firstBytes)
	serves := func(index int) bool {
		held := d.slots[index]
		return s.fits(held.window) && held.unread(s.prompt(held.window)) <= affordable
	}
	switch {
	case affordable >= s.budget*3/4: // The server is so fast that there is no need to start small.
		if fresh := s.newWindow(s.budget, full); !s.isAsGood(d.slots[d.serving].window, fresh) {
			d.slots[d.serving].window = fresh
		}
	case serves(d.serving):
	case serves(d.spare()):
		d.serving = d.spare()
	default:
		if d.slots[d.serving].window.length > short {
			d.serving = d.spare() // The user may well come back to the longer prompt.
		}
		d.slots[d.serving].window = s.newWindow(affordable, short)
	}
	held := d.slots[d.serving]
	return d.serving, held.window, d.slow || d.isSlow(held.unread(s.prompt(held.window)))
}

// isSlow reports whether reading some bytes takes long enough to be noticed. The caller holds mu.
func (d *Decoder) isSlow(bytes int) bool { return bytes > 3*d.speed.bytes(pieceTime, pieceBytes) }

// grow has the server read longer prompts in pieces, once typing rests. With beforeRest set, there is time for one piece before the next key.
func (d *Decoder) grow(ctx context.Context, s *site, beforeRest bool) {
	d.mu.Lock()
	pause := growPause
	if d.slotCount == 1 {
		pause, beforeRest = evictPause, false
	}
	_, wanted := d.betterWindow(s)
	d.mu.Unlock()
	if !wanted || beforeRest && !d.readPiece(ctx, s, keyPieceTime) {
		return
	}
	select {
	case <-ctx.Done():
	case <-time.After(pause):
		for more := true; more; {
			more = d.readPiece(ctx, s, pieceTime)
		}
	}
}

// betterWindow returns the window to read next, unless the one that serves is as good. The caller holds mu.
func (d *Decoder) betterWindow(s *site) (_ window, better bool) {
	serving := d.slots[d.serving]
	if serving.window.length == short && d.slotCount > 1 {
		// On a slow server, the typing at one place is often over before a full prompt is read.
		if next := s.newWindow(d.fullSize()/2, half); !s.isAsGood(serving.window, next) {
			return next, true
		}
	}
	next := s.newWindow(d.fullSize(), full)
	return next, !s.isAsGood(serving.window, next) || d.isSlow(serving.unread(s.prompt(serving.window)))
}

// readPiece reads as much of a longer prompt as fits in some time, and lets that prompt serve once it is whole.
// It reports whether there is more to read.
func (d *Decoder) readPiece(ctx context.Context, s *site, within time.Duration) (more bool) {
	d.mu.Lock()
	next, wanted := d.betterWindow(s)
	if !wanted || ctx.Err() != nil {
		d.mu.Unlock()
		return false
	}
	index := d.spare()
	spare := &d.slots[index]
	if !s.isAsGood(spare.window, next) {
		spare.window = next
	}
	spare.window.cursor = s.Cursor // Steady typing would otherwise outdate the snippets before they were ever read.
	whole := s.prompt(spare.window)
	end := min(len(whole)-spare.unread(whole)+d.pieceSpeed.bytes(within, pieceBytes), len(whole))
	d.mu.Unlock()
	for end < len(whole) && !utf8.RuneStart(whole[end]) {
		end++
	}
	if _, err := d.ask(ctx, Query{Text: whole[:end], Slot: index}, ""); err != nil || end < len(whole) {
		return err == nil
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.serving = min(index, d.slotCount-1)
	return d.slots[d.serving].window.length == half
}

// ask sends one query at a time, and keeps its list under key. Once sent, a query is not cancelled:
// the server would finish its batch anyway, and the next key most likely needs the list.
func (d *Decoder) ask(ctx context.Context, query Query, key string) ([]Token, error) {
	select {
	case d.turn <- struct{}{}:
		defer func() { <-d.turn }()
	case <-ctx.Done():
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	d.mu.Lock()
	if tokens, ok := d.lists.get(key); ok {
		d.mu.Unlock()
		return tokens, nil
	}
	index := query.Slot
	unread, switched := d.slots[index].unread(query.Text), index != d.lastSlot
	long := d.isSlow(unread)
	d.slots[index].held, d.slow, d.lastSlot = query.Text, d.slow || long, index
	d.mu.Unlock()

	began := time.Now()
	reply, err := d.server.NextTokens(context.WithoutCancel(ctx), query)

	d.mu.Lock()
	defer d.mu.Unlock()
	if reply.Read >= minSample {
		d.speed = d.speed.with(prompt.Bytes(reply.Read), reply.ReadTime)
	}
	if query.Count == 0 && unread >= pieceBytes {
		d.pieceSpeed = d.pieceSpeed.with(unread, reply.ReadTime)
	}
	if query.Count == listSize {
		d.slow = !long && time.Since(began) > slowRequest
	}
	switch {
	case errors.Is(err, model.ErrOverflow):
		d.slots, d.budget = [2]slot{}, max(d.budget/2, firstBytes)
	case err != nil:
		d.slots = [2]slot{} // The server may come back with empty caches.
	case switched && reply.Cached == 0 && len(query.Text)-unread > firstBytes/2:
		// This server empties its other slots whenever one is used, so they count as one.
		d.slots, d.slotCount, d.serving = [2]slot{}, 1, 0
	}
	if err == nil && key != "" {
		d.lists.put(key, reply.Tokens)
	}
	return reply.Tokens, err
}
