// The mean Black-Scholes price of a ladder of European options on each stock.
// Every leg strikes 1 higher and expires a quarter later than the one before,
// so that arithmetic, and not memory, sets the time.

// The normal distribution function, to 7.5e-8 (Abramowitz and Stegun, 26.2.17).
static float normal_cdf(float d)
{
    const float k = 1.0f / (1.0f + 0.2316419f * fabs(d));
    const float series =
        k * (0.319381530f + k * (-0.356563782f + k * (1.781477937f + k * (-1.821255978f + k * 1.330274429f))));
    const float tail = 0.3989422804f * exp(-0.5f * d * d) * series;
    return d > 0.0f ? 1.0f - tail : tail;
}

__kernel void blackscholes(__global float *call, __global float *put, __global const float *spot,
                           __global const float *strike, __global const float *years,
                           float rate, float volatility, uint legs)
{
    const size_t i = get_global_id(0);
    const float s = spot[i], first_strike = strike[i], first_expiry = years[i];

    float calls = 0.0f, puts = 0.0f;
    for (uint leg = 0; leg < legs; leg++) {
        const float k = first_strike + leg, t = first_expiry + 0.25f * leg;
        const float spread = volatility * sqrt(t);
        const float d1 = (log(s / k) + (rate + 0.5f * volatility * volatility) * t) / spread;
        const float n1 = normal_cdf(d1), n2 = normal_cdf(d1 - spread);
        const float discounted = k * exp(-rate * t);
        calls += s * n1 - discounted * n2;
        puts += discounted * (1.0f - n2) - s * (1.0f - n1);
    }
    call[i] = calls / legs;
    put[i] = puts / legs;
}
