package load_test

import (
	"testing"

	"ah/internal/testutil/seeded"
)

func TestMain(m *testing.M) {
	seeded.Cases(20)
	m.Run()
}
