#pragma once

namespace nodgate::test {

/// A sanitizer keeps freed memory aside and shadows the rest, so bounds on memory say nothing under one.
#ifndef __has_feature
constexpr bool sanitized = false;
#elif __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
constexpr bool sanitized = true;
#else
constexpr bool sanitized = false;
#endif

#ifndef __has_feature
constexpr bool threadSanitized = false;
#else
constexpr bool threadSanitized = __has_feature(thread_sanitizer);
#endif

} // namespace nodgate::test
