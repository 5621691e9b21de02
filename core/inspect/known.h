#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace nodgate::inspect {

/// Values that must not leave whatever their shape: the user's own secrets, and planted canaries.
class Known {
public:
    /// A shorter value would match ordinary text, and is ignored.
    static constexpr std::size_t shortest = 8;

    struct Value {
        std::string name; ///< Shown in findings, such as "GITHUB_TOKEN".
        bool canary;
        std::string text;
    };

    void addSecret(const std::string& name, std::string_view value);
    void addCanary(const std::string& name, std::string_view value);

    bool empty() const { return m_values.empty(); }
    /// Grows with each value; none is ever taken out.
    std::size_t size() const { return m_values.size(); }
    /// Visits each part of `text` that is a known value in any letter case, or a long piece of one.
    void find(std::string_view text, const std::function<void(const Value&, std::string_view)>& visit) const;

private:
    /// One spelling of a value.
    struct Needle {
        std::size_t value;
        std::string text;
    };
    /// Four bytes of a needle.
    struct Gram {
        std::uint32_t bytes;
        std::uint32_t needle;
        std::uint32_t offset;
    };

    void add(Value value);
    void addNeedle(std::string_view spelling);

    std::vector<Value> m_values;
    std::vector<Needle> m_needles;
    std::size_t m_shortestNeedle = SIZE_MAX;
    std::vector<Gram> m_grams;          ///< Sorted by bytes.
    std::vector<std::uint64_t> m_sieve; ///< A bit for the hash of each gram.
};

} // namespace nodgate::inspect
