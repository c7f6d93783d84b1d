# Static, so that the command can be copied to a node that has no packages.
find_library(SQLite3_LIBRARY libsqlite3.a REQUIRED)
set(ZLIB_USE_STATIC_LIBS ON)
find_package(ZLIB REQUIRED)
find_package(SQLiteCpp REQUIRED)
find_package(nlohmann_json REQUIRED)

tilesweep_layer(db USES cost_model)
target_link_libraries(tilesweep_db PRIVATE SQLiteCpp ZLIB::ZLIB nlohmann_json::nlohmann_json)

file(GLOB migrations CONFIGURE_DEPENDS migrations/*.sql)
tilesweep_embed(tilesweep_db migration_files ${migrations})
tilesweep_embed(tilesweep_db view_files ${CMAKE_CURRENT_SOURCE_DIR}/views.sql)

# Debian's and Ubuntu's libjs-chart.js.
find_file(TILESWEEP_CHART_JS chart.min.js PATH_SUFFIXES share/javascript/chart.js REQUIRED)
file(GLOB page CONFIGURE_DEPENDS report/*.html report/*.css report/*.js)
tilesweep_embed(tilesweep_db report_files ${page} ${TILESWEEP_CHART_JS})
