package series

import "testing"

func TestPad(t *testing.T) {
	for _, c := range []struct {
		like   string
		number int
		want   string
	}{{"", 7, "7"}, {"12", 7, "7"}, {"02", 7, "07"}, {"120", 7, "007"}, {"0009", 10, "0010"}, {"099", 100, "100"}, {"999", 1000, "1000"}} {
		if got := Pad(c.like, c.number); got != c.want {
			t.Errorf("Pad(%q, %d) = %q, want %q", c.like, c.number, got, c.want)
		}
	}
}
