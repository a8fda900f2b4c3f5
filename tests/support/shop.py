"""A small Flask application whose pull request adds a SQL injection across two files."""

BASE = {
    "shop/__init__.py": "",
    "shop/db.py": 'import sqlite3\n\n\ndef connect():\n    return sqlite3.connect("shop.db")\n',
    "shop/views.py": "from flask import Flask, request\n\nfrom shop import db\n\n"
    "app = Flask(__name__)\n",
}
HEAD = {
    "shop/db.py": BASE["shop/db.py"]
    + """

def find_user(name):
    query = f"SELECT id FROM users WHERE name = '{name}'"
    return connect().execute(query).fetchall()
""",
    "shop/views.py": BASE["shop/views.py"]
    + """

@app.get("/users")
def users():
    return db.find_user(request.args["name"])
""",
}
SINK = ("shop/db.py", 10)
