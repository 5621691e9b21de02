#include "core/operations/sql.h"

#include "core/base/text.h"
#include "core/operations/sql_tree.h"
#include "core/operations/words.h"

#include <algorithm>

namespace nodgate::operations {
namespace {

struct Meaning {
    std::string_view kind;
    std::string_view keyword;
    /// Names in the parse tree, as for isListed(): of statements, members and enumerated values.
    std::string_view nodes;
};

// A statement does all that it is listed for: CREATE FUNCTION creates, and brings unread code.
constexpr auto meanings = std::to_array<Meaning>({
    {"select", "select", "fromClause"},
    {"insert", "insert", "InsertStmt CMD_INSERT"},
    {"update", "update", "UpdateStmt CMD_UPDATE ONCONFLICT_UPDATE"},
    {"delete", "delete", "DeleteStmt CMD_DELETE"},
    {"merge", "merge", "MergeStmt"},
    {"truncate", "truncate", "TruncateStmt"},
    {"drop", "drop", "Drop* AT_DropColumn"},
    {"alter", "alter", "Alter* RenameStmt ReassignOwnedStmt SecLabelStmt"},
    {"alter", "comment", "CommentStmt"},
    {"create", "create",
     "Create* IndexStmt ViewStmt RuleStmt DefineStmt CompositeTypeStmt ImportForeignSchemaStmt intoClause"},
    {"grant", "grant", "CreateRoleStmt AlterRoleStmt AlterDefaultPrivilegesStmt is_grant"},
    {"grant", "revoke", ""},
    {"copy", "copy", "CopyStmt"},
    {"call", "call", "CallStmt"},
    {"do", "do", "DoStmt CreateFunctionStmt"},
    {"set", "set", "VariableSetStmt ConstraintsSetStmt"},
    {"set", "discard", "DiscardStmt"},
    {"show", "show", "VariableShowStmt"},
    {"transaction", "begin", "TRANS_STMT_BEGIN TRANS_STMT_START"},
    {"transaction", "commit", "TRANS_STMT_COMMIT* TRANS_STMT_PREPARE"},
    {"transaction", "rollback", "TRANS_STMT_ROLLBACK*"},
    {"transaction", "savepoint", "TRANS_STMT_SAVEPOINT TRANS_STMT_RELEASE"},
    {"explain", "explain", "ExplainStmt"},
    {"prepare", "prepare", "PrepareStmt"},
    {"prepare", "deallocate", "DeallocateStmt"},
    {"execute", "execute", "ExecuteStmt"},
    {"cursor", "declare", "DeclareCursorStmt"},
    {"cursor", "fetch", "FetchStmt"},
    {"cursor", "close", "ClosePortalStmt"},
    {"lock", "lock", "LockStmt"},
    {"listen", "listen", "ListenStmt UnlistenStmt"},
    {"notify", "notify", "NotifyStmt"},
    {"maintenance", "vacuum", "is_vacuumcmd"},
    {"maintenance", "analyze", ""},
    {"maintenance", "reindex", "ReindexStmt"},
    {"maintenance", "refresh", "RefreshMatViewStmt"},
    {"maintenance", "maintenance", "ClusterStmt CheckPointStmt"},
    {"system", "system",
     "LoadStmt AlterSystemStmt CreateFdwStmt AlterFdwStmt CreateForeign* AlterForeign* CreatePLangStmt "
     "CreateSubscriptionStmt AlterSubscriptionStmt CreateTableSpaceStmt"},
});

/// They reach the server's files, other servers or other sessions, or they run SQL given as text.
constexpr std::string_view systemFunctions =
    "pg_read_file* pg_read_binary_file pg_stat_file pg_ls_* pg_file_* pg_logdir_ls lo_import lo_export "
    "lo_unlink lo_create lo_creat lo_put lo_from_bytea lo_truncate* lowrite dblink* set_config "
    "pg_terminate_backend pg_cancel_backend pg_reload_conf pg_rotate_logfile* pg_promote pg_switch_wal "
    "pg_backup_* pg_start_backup pg_stop_backup pg_wal_replay_* pg_create_* pg_drop_* pg_copy_* "
    "pg_replication_origin_* pg_replication_slot_advance pg_logical_* pg_stat_reset* "
    "pg_stat_statements_reset "
    "pg_import_system_collations query_to_xml* cursor_to_xml* ts_stat ts_rewrite crosstab* connectby "
    "xpath_table";

/// They change who the session is, or make the server read later text differently from this reader.
constexpr std::string_view systemSettings =
    "role session_authorization standard_conforming_strings backslash_quote client_encoding "
    "session_replication_role";

class SqlReader {
public:
    void visit(std::span<const std::string_view> keys, std::string_view value) {
        // The first two keys are "stmts" and "stmt", and the third is the type of a statement.
        if (keys.size() <= 3) {
            endStatement();
        }
        if (keys.size() < 3) {
            return;
        }
        const std::string_view key = keys.back();
        const std::string_view parent = keys[keys.size() - 2];
        if (keys.size() == 3) {
            m_statement = key;
        }
        if (key.ends_with("Stmt") || isListed("fromClause intoClause is_grant is_vacuumcmd", key)) {
            addMeanings(key);
        } else if (isListed("kind subtype commandType action", key)) {
            addMeanings(value);
        } else if (parent == "String") {
            readName(value);
        } else if (parent == "VariableSetStmt" && key == "name") {
            m_setting = toLower(value);
        } else if (key == "sval" && isHarmlessValue(value)) {
            m_setting.clear();
        } else if ((parent == "CopyStmt" && isListed("filename is_program", key)) ||
                   (parent == "relation" && value == "pg_settings")) {
            add("system", "system");
        }
    }

    std::vector<SqlOperation> finish() {
        endStatement();
        return std::move(m_operations);
    }

private:
    void add(std::string_view kind, std::string_view keyword) {
        SqlOperation operation{std::string(kind), std::string(keyword)};
        m_kinds.push_back(kind);
        if (std::ranges::find(m_operations, operation) == m_operations.end()) {
            m_operations.push_back(std::move(operation));
        }
    }

    void addMeanings(std::string_view node) {
        for (const Meaning& meaning : meanings) {
            if (isListed(meaning.nodes, node)) {
                add(meaning.kind, meaning.keyword);
            }
        }
    }

    /// Any name counts, since ('/etc/passwd'::text).pg_read_file is a call too.
    void readName(std::string_view name) {
        if (isListed(systemFunctions, name)) {
            add("system", "system");
        } else if (name == "setval") {
            add("update", "update");
        } else if (name == "pg_notify") {
            add("notify", "notify");
        }
    }

    /// Drivers and dumps set these values as a matter of course.
    bool isHarmlessValue(std::string_view value) const {
        return (m_setting == "client_encoding" && isListed("utf8 utf-8 unicode", toLower(value))) ||
               (m_setting == "standard_conforming_strings" && isListed("on true", toLower(value)));
    }

    /// Adds what shows only in what a statement lacks.
    void endStatement() {
        const auto lacks = [this](std::string_view kind) { return std::ranges::count(m_kinds, kind) == 0; };
        if (m_statement == "SelectStmt") {
            add("select", "select");
        } else if (m_statement.starts_with("Grant") && lacks("grant")) {
            add("grant", "revoke");
        } else if (m_statement == "VacuumStmt" && lacks("maintenance")) {
            add("maintenance", "analyze");
        }
        if (isListed(systemSettings, m_setting) || (!m_statement.empty() && m_kinds.empty())) {
            add("system", "system");
        }
        m_statement = {};
        m_setting.clear();
        m_kinds.clear();
    }

    std::vector<SqlOperation> m_operations;
    // Of the statement that is being read:
    std::string m_statement;
    std::string m_setting;
    std::vector<std::string_view> m_kinds;
};

} // namespace

std::vector<SqlOperation> readSql(std::string_view text) {
    SqlReader reader;
    walkSqlTree(text, [&reader](auto keys, std::string_view value) { reader.visit(keys, value); });
    return reader.finish();
}

const std::vector<std::string>& sqlNames() {
    static const std::vector<std::string> names = [] {
        std::vector<std::string> all;
        for (const Meaning& meaning : meanings) {
            for (const std::string_view name : {meaning.kind, meaning.keyword}) {
                if (std::ranges::find(all, name) == all.end()) {
                    all.emplace_back(name);
                }
            }
        }
        return all;
    }();
    return names;
}

} // namespace nodgate::operations
