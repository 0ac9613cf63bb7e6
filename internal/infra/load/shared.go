package load

import (
	"runtime"
	"sync"
	"weak"

	"ah/specgraph"
	"ah/specgraph/layout"
)

// Documents lets several stores share what they parse. It keeps a document only for as
// long as a store does. The zero value is ready for use, and nil shares nothing.
type Documents struct {
	byKey sync.Map // of weak pointers
}

type documentKey struct {
	layout string
	fileKey
}

func (d *Documents) get(l *layout.Layout, key fileKey) *specgraph.Document {
	if d == nil {
		return nil
	}
	known, _ := d.byKey.Load(documentKey{l.Fingerprint(), key})
	doc, _ := known.(weak.Pointer[specgraph.Document])
	return doc.Value()
}

func (d *Documents) put(l *layout.Layout, key fileKey, doc *specgraph.Document) {
	if d == nil {
		return
	}
	whole, pointer := documentKey{l.Fingerprint(), key}, weak.Make(doc)
	d.byKey.Store(whole, pointer)
	runtime.AddCleanup(doc, func(key documentKey) { d.byKey.CompareAndDelete(key, pointer) }, whole)
}
