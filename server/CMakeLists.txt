letterpile_library(server)
target_link_libraries(letterpile_server PUBLIC letterpile::proto letterpile::engine PRIVATE SQLiteCpp Threads::Threads)
target_include_directories(letterpile_server SYSTEM PRIVATE ${asio_include_dir})
target_link_libraries(letterpile_server PRIVATE OpenSSL::Crypto ZLIB::ZLIB PkgConfig::icu LibArchive::LibArchive
                                                PkgConfig::qrencode ${http_parser_library})
