package baseline

import "math"

// slopeTo is that of log misfit by log γ.
func (p Tradeoff) slopeTo(q Tradeoff) float64 {
	return math.Log(p.RMSMisfit/q.RMSMisfit) / math.Log(p.Gamma/q.Gamma)
}

// secant finds the γ of a misfit, on logarithmic scales. Its steps stay within a decade, and within the bracket once there is one.
type secant struct {
	misfit    float64
	last      Tradeoff
	slope     float64
	low, high float64 // the γ nearest to the root whose misfit is too small, and too large; 0 for none
}

func (s *secant) add(p Tradeoff) {
	if p.RMSMisfit < s.misfit {
		s.low = p.Gamma
	} else {
		s.high = p.Gamma
	}
	if s.last.Gamma > 0 {
		s.slope = p.slopeTo(s.last)
	}
	s.last = p
}

func (s *secant) bracketed() bool { return s.low > 0 && s.high > 0 }

func (s *secant) within(tolerance float64) bool {
	return math.Abs(s.last.RMSMisfit-s.misfit) <= tolerance*s.misfit
}

func (s *secant) next() float64 {
	step := math.Log(s.misfit / s.last.RMSMisfit)
	if s.slope > 0 && math.Abs(step) < s.slope*math.Ln10 {
		step /= s.slope
	} else {
		step = math.Copysign(math.Ln10, step)
	}
	if gamma := s.last.Gamma * math.Exp(step); !s.bracketed() || s.low < gamma && gamma < s.high {
		return gamma
	}
	return math.Sqrt(s.low) * math.Sqrt(s.high)
}
