# `tools/dev mixed-replicas` runs these. They are no part of CI, which builds no second version.
add_executable(ladder-mixed-peer EXCLUDE_FROM_ALL operations.cc peer.cc)
target_link_libraries(ladder-mixed-peer PRIVATE ladder_harness ladder::replica)

add_executable(ladder-mixed-replicas EXCLUDE_FROM_ALL driver.cc operations.cc)
target_link_libraries(ladder-mixed-replicas PRIVATE ladder_cluster)
