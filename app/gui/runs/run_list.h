#pragma once

#include "app/gui/row_model.h"

namespace nodgate::gui {

enum class RunGroup { NeedsYou, ToReview, Working, Done };

/// Every run, grouped by what it needs from the user, and newest first within a group.
class RunList : public RowModel {
public:
    RunList();

    int count() const override { return static_cast<int>(m_runs.size()); }
    const Json& at(int row) const { return m_runs[row]; }
    /// Null where there is no such run.
    Json find(const std::string& id) const;

    void setRuns(Json::Array runs);
    /// Adds a run, or replaces it and moves it to its group.
    void put(const Json& run);
    void remove(const std::string& id);
    bool anyLive() const;

private:
    QVariantList values(int row) const override;
    int rowOf(const std::string& id) const;

    Json::Array m_runs;
};

bool hasEnded(const Json& run);
RunGroup groupOf(const Json& run);

} // namespace nodgate::gui
