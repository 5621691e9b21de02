#include "app/gui/timeline/traffic.h"

namespace nodgate::gui {

Traffic::Traffic() : RowModel({"host", "title", "allowedShare", "deniedShare", "counts", "volume"}) {}

void Traffic::clear() {
    m_tallies.clear();
    publish();
}

void Traffic::addDecision(const std::string& host, bool allowed, std::int64_t sentBytes) {
    Tally& tally = m_tallies.try_emplace(host, Tally{host}).first->second;
    ++(allowed ? tally.allowed : tally.denied);
    tally.sent += allowed ? sentBytes : 0;
}

void Traffic::addReceived(const std::string& host, std::int64_t bytes) {
    if (const auto found = m_tallies.find(host); found != m_tallies.end()) {
        found->second.received += bytes;
    }
}

void Traffic::publish() {
    constexpr std::size_t mostBars = 5;
    std::vector<Tally> bars;
    bars.reserve(m_tallies.size());
    for (const auto& entry : m_tallies) {
        bars.push_back(entry.second);
    }
    std::ranges::partial_sort(bars,
                              bars.begin() + static_cast<std::ptrdiff_t>(std::min(bars.size(), mostBars)),
                              [](const Tally& left, const Tally& right) {
                                  return left.requests() != right.requests()
                                             ? left.requests() > right.requests()
                                             : left.host < right.host;
                              });
    for (; bars.size() > mostBars; bars.pop_back()) {
        Tally& others = bars[mostBars - 1];
        const Tally& last = bars.back();
        others = {{},
                  others.allowed + last.allowed,
                  others.denied + last.denied,
                  others.sent + last.sent,
                  others.received + last.received};
    }
    replaceRows(bars.size(), [&] { m_bars = std::move(bars); });
}

QVariantList Traffic::values(int row) const {
    const Tally& bar = m_bars[row];
    const auto longest = static_cast<double>(std::ranges::max(m_bars, {}, &Tally::requests).requests());
    QStringList counts;
    if (bar.allowed > 0) {
        counts << tr("%1 allowed").arg(bar.allowed);
    }
    if (bar.denied > 0) {
        counts << tr("%1 denied").arg(bar.denied);
    }
    return {QString::fromStdString(bar.host),
            bar.host.empty() ? tr("%1 other hosts").arg(m_tallies.size() - m_bars.size() + 1)
                             : shown(bar.host),
            static_cast<double>(bar.allowed) / longest,
            static_cast<double>(bar.denied) / longest,
            counts.join(", "),
            bar.allowed > 0 ? tr("↑ %1  ↓ %2").arg(sizeText(bar.sent), sizeText(bar.received)) : QString()};
}

} // namespace nodgate::gui
