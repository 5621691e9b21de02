#pragma once

#include "app/api/routes.h"

namespace nodgate::api {

struct Call {
    const Route& route;
    Json params; ///< The path's parts and the fields, by name.
};

/// Finds the request's route and checks its fields. Throws a Rejection, or a bad-input Error.
Call callOf(const Routes& routes, const http::Head& head, std::string_view body);

} // namespace nodgate::api
