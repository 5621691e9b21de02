#pragma once

#include <cstddef>
#include <memory>

namespace nodgate::scan {

/// Room for a number of values, which are left unset. Up to `Few` of them cost no allocation.
template <typename Value, std::size_t Few>
class Buffer {
public:
    explicit Buffer(std::size_t count)
        : m_many(count > Few ? std::make_unique_for_overwrite<Value[]>(count) : nullptr) {}
    Buffer(const Buffer&) = delete;
    Buffer& operator=(const Buffer&) = delete;

    Value* data() { return m_many ? m_many.get() : m_few; }
    const Value* data() const { return m_many ? m_many.get() : m_few; }

private:
    std::unique_ptr<Value[]> m_many;
    Value m_few[Few];
};

} // namespace nodgate::scan
