package combine

import (
	"testing"

	"ah/internal/testutil/seeded"
)

func TestMain(m *testing.M) {
	seeded.Cases(100)
	m.Run()
}
