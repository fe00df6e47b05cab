warpbook_add_sample(iterators_thrust THRUST)
warpbook_add_sample(search_thrust THRUST)
warpbook_add_sample(streams_thrust)  # The CPU has no streams.
