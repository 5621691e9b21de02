#pragma once

#include "app/gui/row_model.h"

namespace nodgate::gui {

/// How many of these workflows or nodes are in that state.
std::ptrdiff_t countInState(const Json::Array& records, std::string_view state);
bool isUnderWay(const Json& workflow);

/// Agent → runtime → policy.
QString chainOf(const Json& node);
/// "3 of 5 succeeded", with what else there is to know of the nodes.
QString tallyOf(const Json& workflow);
/// How long it took or has taken; empty before its start.
QString durationOf(const Json& record);
/// Who gave a signed approval.
QString signerOf(const Json& approval);
/// Who signed which artifact, when, and with which key.
Entry entryOfSignature(const Json& approval);

} // namespace nodgate::gui
