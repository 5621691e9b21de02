#pragma once

#include <string>
#include <vector>

namespace nodgate::bench {

/// Such as "12,345" or "0.25".
std::string figure(double value, int decimals = 0);
/// Such as "12.3×".
std::string times(double ratio);
/// The value that `share` (0 to 1) of the samples do not exceed. There must be some.
double percentile(std::vector<double> samples, double share);
double median(std::vector<double> samples);

} // namespace nodgate::bench
