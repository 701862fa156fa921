"""Reading layers into arrays. Every check on the data is made here, before anything is written."""
