#pragma once

#include "app/gui/row_model.h"

#include <unordered_map>

namespace nodgate::gui {

/// Where a run's requests went: the busiest hosts, and one row for all the others.
class Traffic : public nodgate::gui::RowModel {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("The timeline owns its traffic")

public:
    Traffic();

    int count() const override { return static_cast<int>(m_bars.size()); }
    void clear();
    void addDecision(const std::string& host, bool allowed, std::int64_t sentBytes);
    void addReceived(const std::string& host, std::int64_t bytes);
    /// Shows what has been added.
    void publish();

private:
    struct Tally {
        std::string host; ///< Empty for the others.
        std::int64_t allowed = 0;
        std::int64_t denied = 0;
        std::int64_t sent = 0;
        std::int64_t received = 0;

        std::int64_t requests() const { return allowed + denied; }
    };

    QVariantList values(int row) const override;

    std::unordered_map<std::string, Tally> m_tallies;
    std::vector<Tally> m_bars;
};

} // namespace nodgate::gui
