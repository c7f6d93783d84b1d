# Static, so that the command can be copied to a node that has no packages.
find_library(SQLite3_LIBRARY libsqlite3.a REQUIRED)
find_package(SQLiteCpp REQUIRED)
find_package(nlohmann_json REQUIRED)

tilesweep_layer(db USES cost_model)
target_link_libraries(tilesweep_db PRIVATE SQLiteCpp nlohmann_json::nlohmann_json)

file(GLOB migrations CONFIGURE_DEPENDS migrations/*.sql)
tilesweep_embed(tilesweep_db migration_files ${migrations})
tilesweep_embed(tilesweep_db view_files ${CMAKE_CURRENT_SOURCE_DIR}/views.sql)
