"""The tools, each declared once, and the pipeline that every call goes through."""
