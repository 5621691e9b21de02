#include "core/scan/instructions.h"

#include <algorithm>
#include <atomic>

#ifdef __x86_64__
#include <cpuid.h>
#endif

namespace nodgate::scan {
namespace {

Instructions bestOfProcessor() {
#ifdef __x86_64__
    // Not every compiler's __builtin_cpu_supports() knows LZCNT.
    unsigned unused = 0;
    unsigned features = 0;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2") &&
        __get_cpuid(0x80000001, &unused, &unused, &features, &unused) != 0 && (features & bit_LZCNT) != 0) {
        return Instructions::Avx2;
    }
#endif
    return Instructions::Baseline;
}

std::atomic<Instructions>& chosenInstructions() {
    static std::atomic<Instructions> chosen = bestOfProcessor();
    return chosen;
}

} // namespace

Instructions instructionsInUse() {
    return chosenInstructions().load(std::memory_order_relaxed);
}

void limitInstructions(Instructions most) {
    chosenInstructions() = std::min(most, bestOfProcessor());
}

} // namespace nodgate::scan
