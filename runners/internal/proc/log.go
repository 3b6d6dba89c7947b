package proc

import (
	"fmt"
	"strings"
	"sync"
)

// logEnd is how many bytes a Log keeps at each end.
const logEnd = 16 << 10

// A Log keeps the start and the end of output of any length.
type Log struct {
	mu         sync.Mutex
	head, tail []byte
	dropped    int
}

func (l *Log) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	n := min(len(p), logEnd-len(l.head))
	l.head = append(l.head, p[:n]...)
	l.tail = append(l.tail, p[n:]...)
	if extra := len(l.tail) - logEnd; extra > 0 {
		l.tail = l.tail[:copy(l.tail, l.tail[extra:])]
		l.dropped += extra
	}
	return len(p), nil
}

// Take returns what was written since the last call, as valid UTF-8.
func (l *Log) Take() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	gap := ""
	if l.dropped > 0 {
		gap = fmt.Sprintf("\n[%d bytes left out]\n", l.dropped)
	}
	text := string(l.head) + gap + string(l.tail)
	l.head, l.tail, l.dropped = nil, nil, 0
	return strings.TrimSpace(strings.ToValidUTF8(text, "\uFFFD"))
}

// Clip bounds text as a Log does.
func Clip(text string) string {
	var l Log
	_, _ = l.Write([]byte(text))
	return l.Take()
}
