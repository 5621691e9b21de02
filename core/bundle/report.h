#pragma once

#include "core/base/json.h"
#include "core/bundle/html.h"

#include <map>

namespace nodgate::bundle {

/// Builds report.html, whose size is bounded however large the run is.
class Report {
public:
    /// In the chain's order.
    void addReceipt(const Json& receipt);
    /// After the receipts.
    void addPicture(const std::string& name, std::string_view picture);
    std::string html(const Json& record, const std::string& key, std::string_view patch) const;
    Html banner() const;
    Html activity() const;

private:
    struct Row {
        Html before; ///< The cells before the description.
        Html what;   ///< The description, which a later result adds to.
        Html who;
    };

    Html screenshots() const;

    std::vector<Json> m_screenshots;        ///< Their receipts.
    std::map<std::string, Html> m_pictures; ///< By file, as far as there is room.
    std::size_t m_pictureBytes = 0;
    std::map<std::int64_t, Row> m_rows; ///< By `seq`.
    std::map<std::string, std::int64_t> m_verdicts;
    std::map<std::string, std::int64_t> m_rowsOfClass;
    std::int64_t m_receipts = 0;
    std::int64_t m_leftOut = 0;
    Json m_seal; ///< Its detail; null until it comes.
};

} // namespace nodgate::bundle
