"""Open any source. Pixels travel with their mask and georeference."""
