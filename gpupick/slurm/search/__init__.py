"""The inverse of the judge: the request that can land on every fitting GPU and on no other."""
