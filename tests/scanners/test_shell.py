"""The SQL found in shell scripts."""

import random
from textwrap import dedent

import pytest

from dwlineage.records import Piece
from dwlineage.scanners.scripts.shell.interpreter import scan_shell


def scan(script: str, **variables: str) -> list[Piece]:
    return scan_shell(dedent(script).removeprefix("\n"), variables)


def texts(script: str, **variables: str) -> list[str]:
    pieces = scan(script, **variables)
    assert [piece for piece in pieces if piece.error or piece.runs or piece.doubt] == []
    return [piece.text.strip() for piece in pieces]


def test_sql_is_placed_where_it_is_assigned() -> None:
    script = """
        db=shop; hive=/opt/bin/hive
        sql="
        insert into $db.a select * from b where d = '$1'"
        $hive -e "$sql" > run.log 2>&1 &
    """
    assert scan(script) == [
        Piece("\ninsert into shop.a select * from b where d = '${1}'", 2, "hive")
    ]


def test_hive_statements_joined_at_the_call_keep_their_own_lines() -> None:
    script = """
        a="insert into a select 1;"

        b="insert into b select 2;"
        hive -e "$a$b"
    """
    assert scan(script) == [
        Piece("insert into a select 1;", 1, "hive"),
        Piece("insert into b select 2;", 3, "hive"),
    ]


@pytest.mark.parametrize(
    ("command", "dialect"),
    [
        ("beeline -u jdbc:hive2://h:1 -p x -e 'select 1'", "hive"),
        ("nohup spark-sql --master yarn -e 'select 1' &", "spark"),
        ("n=$(PGPASSWORD=x psql -h h -Atc 'select 1')", "postgres"),
        ("n=`${PSQL} --command='select 1'`", "postgres"),
        ("sudo -u postgres psql -c 'select 1'", "postgres"),
        ("su - postgres -c \"psql -c 'select 1'\"", "postgres"),
        ("docker exec -i db psql -c 'select 1'", "postgres"),
        ("echo 'select 1' | tee q.log | vsql -w x", "vertica"),
        ("M='mysql -uroot -px'; $M -Nse 'select 1'", "mysql"),
        ("sqlplus -s u/x@db <<< 'select 1'", "oracle"),
        ("sqlcmd -S h -P x -Q 'select 1'", "tsql"),
        ("printf '%s\\n' 'select 1' | isql -Uu -Px", "sybase"),
        ("{ echo -n select; echo ' 1'; } | bteq", "teradata"),
        ("eval \"snowsql -q 'select 1'\"", "snowflake"),
        ("bq query --use_legacy_sql=false 'select 1'", "bigquery"),
    ],
)
def test_clients(command: str, dialect: str) -> None:
    assert [(p.text.strip(), p.line, p.dialect) for p in scan(command)] == [
        ("select 1", 1, dialect)
    ]


def test_here_documents_expand_unless_quoted() -> None:
    script = r"""
        t=a
        psql <<END; echo done
        do \$\$ begin delete from $t;
        END;
        \$\$
        END
        psql <<'X'
        select $1, \$t
        X
    """
    assert scan(script) == [
        Piece("do $$ begin delete from a;\nEND;\n$$\n", 3, "postgres"),
        Piece("select $1, \\$t\n", 8, "postgres"),
    ]


def test_an_unknown_program_counts_when_it_is_given_plain_sql() -> None:
    script = """
        cat - <<EOF | $TOOLS/run.csh secret
        create view v as select 1
        EOF
        cat <<EOF
        select one option from the menu
        EOF
        log_info "insert into a failed"
        run_query "delete from a"
    """
    assert scan(script) == [
        Piece("${TOOLS}/run.csh", 1, runs="${TOOLS}/run.csh"),
        Piece("create view v as select 1\n", 2),
        Piece("delete from a", 8),
    ]


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ('psql -c "select ${a:-x}, ${b}, $GIVEN"', ["select x, ${b}, 7"]),
        ('f=/in/t.csv; b=${f##*/}; psql -c "truncate ${b%.*}"', ["truncate t"]),
        ('d=2020-01-02; psql -c "drop table t${d//-/}"', ["drop table t20200102"]),
        ('for t in a b a; do psql -c "truncate $t"; done', ["truncate a", "truncate b"]),
        ('for t in t{1..2}; do psql -c "truncate $t"; done', ["truncate t1", "truncate t2"]),
        ('l=(a b); for t in "${l[@]}"; do psql -c "table $t"; done', ["table a", "table b"]),
        ('declare -A m=([a]=b); for k in ${!m[@]}; do psql -c "x $k ${m[$k]}"; done', ["x a b"]),
        ('for t in $(ls); do psql -c "truncate $t"; done', ["truncate ${t}"]),
        ('while read a b; do psql -c "x $a $b"; done <<E\n1 2\n3 4\nE', ["x 1 2", "x 3 4"]),
        ('if [ -n "$1" ]; then d=$1; else d=`date`; fi; psql -c "x $d"', ["x ${d}"]),
        ('[ -z "$S" ] && S=dw; psql -c "x $S"', ["x dw"]),
        ('if t; then a=1 b=2; else a=3 b=4; fi; psql -c "x $a $b"', ["x 1 2", "x 3 4"]),
        ('q=a; if t; then q=b; exit 1; fi; psql -c "x $q"', ["x a"]),
        ('case $1 in a) q=1;; b|c) q=2;; esac; psql -c "x $q"', ["x 1", "x 2"]),
        ('k=2; case $k in 1) q=a; psql -c y;; 2) q=b;; esac; psql -c "x $q"', ["y", "x b"]),
        ('f() { local t=$1; shift; psql -c "x $t $1"; }; t=o; f a b; psql -c $t', ["x a b", "o"]),
        ('function f { t=$1; psql -c "x $t"; }', ["x ${t}"]),
        ("f() { psql; }; f <<E\nselect 1\nE", ["select 1"]),
        ('q=$(cat <<E\nselect (1)\nE\n); psql -c "$q"', ["select (1)"]),
        ("read -r -d '' q <<E\nselect 1\nE\npsql -c \"$q\"", ["select 1"]),
        ("echo 'a;' > q.sql; echo 'b;' >> q.sql; psql -f q.sql", ["a;\nb;"]),
        ("hive --hivevar t=a -e 'x ${hivevar:t} ${hiveconf:u}'", ["x a ${u}"]),
        ("psql -v t=a <<E\nselect :'t', x::t from :t\nE", ["select 'a', x::t from a"]),
        ("sqlcmd -d dw -v t=a u=b -Q 'x $(t) $(u)'", ["USE dw", "x a b"]),
        ("for d in a b; do hive --database $d -e x; done", ["USE a", "x", "USE b", "x"]),
        ("echo 'delete from a;' > q.sql", ["delete from a;"]),
        ('while getopts t: o; do t=$OPTARG; done; psql -c "x $t"', ["x ${t}"]),
        ("mysql -u root -px shop -e x", ["USE shop", "x"]),
        ('t=a_b_1; psql -c "${t/#a/x} ${t/%1/y} ${t/_[0-9]*} ${t//_?/z}"', ["x_b_1 a_b_y a_b azz"]),
        ('t=abcd; psql -c "${t:1} ${t:1:2} ${t: -2} ${t: -3:1} ${t:0:-1}"', ["bcd bc cd b abc"]),
        ('l=(a.csv b.csv); psql -c "${l[-1]} ${l[*]%.csv} ${l[i+1]}"', ["b.csv a b ${l}"]),
        ('f() { psql -c "${*:2}"; }; f a b c', ["b c"]),
        ('l=(a b); c=$(IFS=,; echo "${l[*]}"); psql -c "x $c ${l[*]}"', ["x a,b a b"]),
        ('l=a,b; IFS=,; for t in $l; do psql -c "x $t"; done', ["x a", "x b"]),
        ('IFS=:; while read a b; do psql -c "$a $b"; done <<E\n1:2:3\nE', ["1 2:3"]),
        ('l="a b"; IFS=, read x; for t in $l; do psql -c $t; done', ["a", "b"]),
        ('t=a; t=b true; psql -c $t; unset t; psql -c "${t:-c}"', ["a", "c"]),
        ('m=1 n=1; ((m++)); let n=n+1; psql -c "x $m $n"', ["x ${m} ${n}"]),
        ('q=a; printf -v q "x %s" b; psql -c "$q"', ["x b"]),
        ("echo 'x T' > q.sql; sed -i s/T/a/ q.sql; psql -f q.sql", ["x a"]),
        ("psql -1c x; mysql -fe y; sqlcmd /Q 'delete from a'", ["x", "y", "delete from a"]),
        ("bq cp -f p:d.a d.b", ["INSERT INTO `d.b` BY NAME SELECT * FROM `p.d.a`"]),
    ],
)
def test_evaluation(script: str, expected: list[str]) -> None:
    assert texts(script, GIVEN="7") == expected


def test_csh() -> None:
    script = """
        #!/bin/csh -f
        setenv DB dw
        set tables = (a b)
        if ( $#argv > 1 ) then
            set s = x
        else
            set s=y
        endif
        foreach t ($tables)
        isql -Uu <<EOF
        delete from $DB.$s.$t
        EOF
        end
    """
    assert texts(script) == [f"delete from dw.{name}" for name in ("x.a", "y.a", "x.b", "y.b")]


@pytest.mark.parametrize(
    ("command", "shown", "script"),
    [
        ("psql postgresql://u:hunter2@h/db -f x.sql", "psql -f x.sql", "x.sql"),
        ("sqlplus u/hunter2@db @x 1", "sqlplus @x", "x"),
        ("mysql -phunter2 < x.sql", "mysql x.sql", "x.sql"),
        ('hive -e "$(cat x.hql)"', "hive x.hql", "x.hql"),
        ("sed 's/--.*//' x.sql | psql", "psql x.sql", "x.sql"),
        ("sh -x other.sh hunter2", "sh other.sh", "other.sh"),
        ("spark-submit --py-files a.py --master yarn job.py", "spark-submit job.py", "job.py"),
        (". $HOME/env.sh", ". ${HOME}/env.sh", "${HOME}/env.sh"),
    ],
)
def test_started_scripts(command: str, shown: str, script: str) -> None:
    assert [(piece.text, piece.runs) for piece in scan(command)] == [(shown, script)]


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("sed s/TABLE/orders/ x.sql | psql", "the words that sed puts"),
        ("sed 's/T[0-9]*/orders/' <<E | psql\nselect a\nfrom T1\nE", "the words that sed puts"),
        ("bcp dw.dbo.t in t.csv -P hunter2", "what bcp moves"),
        ("bq query --destination_table d.t < x.sql", "the query that fills d.t"),
        ("bq load d.t gs://b/t.csv", "what bq load moves"),
    ],
)
def test_what_is_not_followed_is_reported(script: str, cause: str) -> None:
    pieces = scan(script)
    assert [cause in piece.error for piece in pieces if piece.error] == [True]
    assert "hunter2" not in repr(pieces)


def test_passwords_are_left_out() -> None:
    script = """
        DB_PASS=hunter2
        bteq <<E
        .LOGON host/me,hunter2;
        connect me/hunter2@db
        alter user me password '$DB_PASS'
        E
    """
    assert texts(script) == [
        ".LOGON host/me,${password};\nconnect me/${password}@db\n"
        "alter user me password '${DB_PASS}'"
    ]


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (
            "import --target-dir /in --query 'select a from t, u.v, w where $CONDITIONS'",
            "INSERT OVERWRITE DIRECTORY '/in' select a from shop.t, u.v, shop.w where 1 = 1",
        ),
        (
            "import --table t --columns a,b --where 'a > 1' --warehouse-dir /in",
            "INSERT OVERWRITE DIRECTORY '/in/t' SELECT a,b FROM shop.t WHERE a > 1",
        ),
        (
            "import --table t --hive-import --hive-database ods",
            "INSERT INTO TABLE ods.t SELECT * FROM shop.t",
        ),
        ("export --table t --export-dir /out", "LOAD DATA INPATH '/out' INTO TABLE shop.t"),
    ],
)
def test_sqoop(arguments: str, expected: str) -> None:
    command = f"sqoop {arguments} --connect 'jdbc:mysql://h:1/shop?a=b' --password x"
    assert scan(command) == [Piece(expected, 1, "hive")]


def test_faults_are_reported_where_they_open() -> None:
    assert scan('psql -c a\npsql -c "b\n\n') == [
        Piece("a", 1, "postgres"),
        Piece('the quote "', 2, error='the quote " is never closed'),
    ]
    assert scan("psql <<E\nselect 1\n") == [
        Piece("select 1\n", 2, "postgres"),
        Piece("the here-document <<E", 1, error="the here-document <<E is never closed"),
    ]
    assert scan('hive -e "$q"') == [Piece("hive ${q}", 1, error="the SQL given to hive is unknown")]


@pytest.mark.parametrize(
    "script", ["a=x\n" + 'a="$a$a"\n' * 60, "$(" * 5_000], ids=["long", "deep"]
)
def test_expansion_is_bounded(script: str) -> None:
    assert [bool(piece.error) for piece in scan(script)] == [True]


def test_too_many_variants_are_marked() -> None:
    pieces = scan("q=x\n" + 'if t; then q="$q a"; else q="$q b"; fi\n' * 30 + 'psql -c "$q"')
    assert 0 < len(pieces) <= 64
    assert all(piece.doubt for piece in pieces)


@pytest.mark.parametrize("append", ['q="$q {}"', 'q+=" {}"', 'echo " {}" >> q.hql'])
def test_optional_statements_are_each_found_once(append: str) -> None:
    loads = [f"insert into t{n} select a from s{n};" for n in range(200)]
    script = "".join(f"if t; then {append.format(load)}; fi\n" for load in loads)
    assert texts(f'q=""\n{script}hive ' + ("-f q.hql" if ">>" in append else '-e "$q"')) == loads


def test_optional_filters_go_with_every_table() -> None:
    filters = [f" and c{n} = 1" for n in range(200)]
    script = "if t; then a=1 b=2; else a=3 b=4; fi\n" + 'q="x $a where"\n'
    script += "".join(f'if t; then q="$q{each}"; fi\n' for each in filters)
    assert texts(script + 'psql -c "$q $b"') == [
        f"x {a} where{added} {b}" for a, b in ("12", "34") for added in ("".join(filters), "")
    ]


def test_testing_a_string_does_not_multiply_it() -> None:
    filters = [f" and c{n}" for n in range(30)]
    script = "".join(f'if [ -n "$q" ]; then if t; then q="$q{each}"; fi; fi\n' for each in filters)
    assert texts(f'q=x\n{script}psql -c "$q"') == ["x" + "".join(filters), "x"]


def test_no_jumble_of_tokens_crashes() -> None:
    tokens = "psql -c sqoop import if then fi case in esac for do done while read f() f a= set"
    tokens += " ( ) { } [[ ]] $( ${ $a $1 ` ' \" \\ | & ; ;; < > <<E E # echo printf sed cat"
    choices, generator = [*tokens.split(), "\n", "\n"], random.Random(0)
    for _ in range(2_000):
        scan_shell(generator.choice([" ", ""]).join(generator.choices(choices, k=12)), {})
