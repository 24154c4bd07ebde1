package graph

import (
	"encoding/binary"
	"encoding/hex"
	"strings"

	"github.com/zeebo/xxh3"
)

// ends digests an edge's kind and both its ends.
func (e *Edge) ends() uint64 {
	return mix(uint64(e.Kind), uint64(e.From.File), uint64(e.From.Local), uint64(e.To.File), uint64(e.To.Local), xxh3.HashString(e.Extern))
}

func mix(numbers ...uint64) uint64 {
	data := make([]byte, 0, 64)
	for _, n := range numbers {
		data = binary.LittleEndian.AppendUint64(data, n)
	}
	return xxh3.Hash(data)
}

// UID identifies an edge by its ends and its order among its like, so that it survives lines moving.
func (e *Edge) UID() string {
	stored := e
	for stored.Through != nil {
		stored = stored.Through
	}
	return spell(mix(stored.ends(), uint64(stored.nth), uint64(e.To.File), uint64(e.To.Local)))
}

// UID makes an edge_uid of the parts that identify a fact.
func UID(parts ...string) string { return spell(xxh3.HashString(strings.Join(parts, "\x00"))) }

func spell(hash uint64) string {
	var data [8]byte
	binary.BigEndian.PutUint64(data[:], hash)
	return hex.EncodeToString(data[:6])
}
