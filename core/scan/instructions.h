#pragma once

/// The scanners' inner loops are compiled twice, and the processor that runs them decides which is used.
namespace nodgate::scan {

/// Avx2 includes the bit instructions that came with it: BMI1, BMI2 and LZCNT.
enum class Instructions { Baseline, Avx2 };

/// The best that this processor has, unless limitInstructions() says less.
Instructions instructionsInUse();
/// Lets a test run, in the whole process, what an older processor would.
void limitInstructions(Instructions most);

#ifdef __x86_64__
template <typename Work>
[[gnu::target("avx2,bmi,bmi2,lzcnt"), gnu::flatten]] auto withAvx2(const Work& work) {
    return work();
}
#endif

/// Runs `work`, with all that it calls inlined and compiled for the instructions in use.
template <typename Work>
auto withBestInstructions(const Work& work) {
#ifdef __x86_64__
    if (instructionsInUse() == Instructions::Avx2) {
        return withAvx2(work);
    }
#endif
    return work();
}

} // namespace nodgate::scan
