#pragma once

#include "app/gui/row_model.h"

namespace nodgate::gui {

/// Of a workflow or a node.
Look lookOfProgress(const Json& record);
Look lookOfTier(const Json& identity);
/// Name, tier and score.
QString identityText(const Json& identity);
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
/// The start of a digest, where the whole of it is within reach.
QString shortDigest(const Json& digest);

} // namespace nodgate::gui
