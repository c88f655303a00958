package main

import (
	"errors"
	"time"

	"snek/server/e2e/mockmodel"
)

func measureLongLine(l *lab) ([]row, error) {
	model := mockmodel.Start(func(mockmodel.Request) mockmodel.Reply {
		return mockmodel.Reply{Text: "suggested()", Delay: modelDelay}
	})
	defer model.Close()
	box, err := l.sandbox()
	if err != nil {
		return nil, err
	}
	box.UseModel(model)
	writer := newAuthor()
	count := 2 << 20 / len(writer.statement()+"; ")
	if err := box.WriteFile("bundle.txt", writer.statements(count, "; ")+"\n"); err != nil {
		return nil, err
	}
	bare, snek, err := l.pair(box, "bundle.txt")
	if err != nil {
		return nil, err
	}

	samples := map[*typist][]float64{}
	for round := range 1 + l.rounds {
		name := writer.name()
		for _, t := range []*typist{bare, snek} {
			t.press("A ", keyGap)
			time.Sleep(reading)
			for _, letter := range name {
				if echo := t.echo(letter, keyGap); round > 0 {
					samples[t] = append(samples[t], echo)
				}
			}
			t.press("<C-C>", reading)
		}
	}
	var largest int
	for _, request := range model.Requests() {
		largest = max(largest, len(request.Raw))
	}
	return []row{
		figure("echo median", median(samples[snek]), "ms").beside("bare", median(samples[bare])),
		echoRow("echo p95", samples[snek], samples[bare]),
		figure("largest request", float64(largest)/1024, "KiB"),
	}, errors.Join(bare.err, snek.err)
}
