"""One module for each public set of labelled cases."""
