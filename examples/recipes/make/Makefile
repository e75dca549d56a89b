contracts.stamp:
	contractc compile --depfile $@.d
	touch $@

-include contracts.stamp.d
