package merge_test

import (
	"testing"

	"ah/internal/testutil/seeded"
)

func TestMain(m *testing.M) {
	seeded.Cases(400)
	m.Run()
}
