#pragma once

#include "app/api/exchange.h"

namespace nodgate::api {

/// A member of a POST's JSON body, or a parameter of any other request's query.
struct Field {
    enum Type { Text, Texts, Flag, Number, Variables, Object };

    const char* name;
    Type type;
    const char* description;
    bool required = false;
};

struct Route;
/// `params` holds the path's parts and the fields, by name.
using Handler = void (*)(const Route& route, Json& params, Exchange& exchange);

/// Calls the route's method and replies with its result.
void forward(const Route& route, Json& params, Exchange& exchange);
/// The same with `cwd` and `env` filled in from where the API was started.
void forwardPlaced(const Route& route, Json& params, Exchange& exchange);
/// Replies with the body of the method's result.
void download(const Route& route, Json& params, Exchange& exchange);
/// For a method that waits: after `seconds` it replies with the thing as it then is.
void awaitEnd(const Route& route, Json& params, Exchange& exchange);
void exportBundle(const Route& route, Json& params, Exchange& exchange);
void streamEvents(const Route& route, Json& params, Exchange& exchange);
void describeApi(const Route& route, Json& params, Exchange& exchange);

/// One operation. Requests are checked against this, and the OpenAPI description is made from it.
struct Route {
    std::string_view verb;
    std::string path; ///< Below /v1. A part in braces becomes the param of that name.
    const char* id;
    const char* summary;
    const char* method; ///< The daemon's, from docs/protocol.md; null where it needs none.
    const char* reply;  ///< A name in resources/api/schemas.json, or a media type.
    std::vector<Field> fields = {};
    Handler handler = forward;
    int status = 200;
};

using Routes = std::vector<Route>;

Routes runRoutes();
Routes approvalRoutes();
Routes teamRoutes();
const Routes& allRoutes();

inline const Field cwdField{"cwd", Field::Text,
                            "What relative paths refer to; by default where the API was started"};
inline const Field envField{"env", Field::Variables, "Laid over the environment that the API was started in"};
inline const Field secondsField{"seconds", Field::Number,
                                "How long to wait at most: 30 by default, up to 600"};
inline const std::vector<Field> pageFields{{"after", Field::Number, "Only receipts with a greater seq"},
                                           {"limit", Field::Number, "How many: 1000 by default, up to 5000"}};

/// Finds the request's route, checks its fields, and runs it.
void answer(const http::Head& head, std::string_view body, Exchange& exchange);

} // namespace nodgate::api
