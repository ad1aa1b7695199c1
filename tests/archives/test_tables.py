from datetime import UTC, datetime

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.archives.reading import read, write


def table(tmp_path, *lines, name="a.csv", **options):
    return read(write(tmp_path / name, "\n".join(lines)), **options)


def test_flags_map_columns_and_roles(tmp_path):
    lines = ("ref,kind,blurb,acct", "1,P,Hi,ann", "1,note,Private,ann", "1,Aria,Hello,ann")
    assert "--column role=NAME --column text=NAME" in table(tmp_path, *lines).drops[0].detail
    columns = (("conversation", "REF"), ("role", "kind"), ("text", "blurb"), ("user", "acct"))
    assert "--role 'P=user'" in table(tmp_path, *lines, columns=columns).drops[0].detail
    roles = (("p", "user"), ("note", "skip"), ("*", "assistant"))
    result = table(tmp_path, *lines, columns=columns, roles=roles)
    assert (result.ids, result.texts) == ([("ann", "1")], [["Hi", "Hello"]])
    assert result.conversations[0].messages[1].name == "Aria"


def test_a_misspelt_column_is_not_passed_over(tmp_path):
    result = table(tmp_path, "ref,role,text", "1,user,Hi", columns=(("conversation", "rfe"),))
    assert "conversation=rfe" in result.drops[0].detail


def test_a_table_without_conversations_says_so_and_never_pools_users(tmp_path):
    result = table(tmp_path, "user_id,role,text", "a,user,One", ",bot,Two", "b,user,Three")
    assert result.texts == [["One", "Two"], ["Three"]]
    assert "--column conversation=" in result.totals.warnings()[0]


def test_an_id_that_question_and_answer_share_is_the_conversation(tmp_path):
    result = table(tmp_path, "id,role,text", "1,user,A", "2,user,C", "1,bot,B", "2,bot,D")
    assert result.texts == [["A", "B"], ["C", "D"]]


def test_users_who_number_their_conversations_alike_stay_apart(tmp_path):
    rows = ("1,a,user,A", "1,agent-9,agent,B", "1,b,user,C", "1,b,bot,D")
    result = table(tmp_path, "chat_id,user_id,role,text", *rows)
    assert (result.ids, result.texts) == ([("a", "1"), ("b", "1")], [["A", "B"], ["C", "D"]])


@pytest.mark.parametrize(
    ("column", "first", "second"),
    [
        ("seq", "9", "10"),
        ("turn", "1", "1"),
        ("message_id", "9", "10"),
        ("created_at", "2026-03-14T10:00+02:00", "2026-03-14T09:00Z"),
    ],
)
def test_what_orders_the_rows(column, first, second, tmp_path):
    result = table(
        tmp_path, f"chat_id,role,text,{column}", f"1,bot,B,{second}", f"1,user,A,{first}"
    )
    assert result.texts == [["A", "B"]]


def test_sequence_comes_before_time(tmp_path):
    rows = ("1,bot,B,2,2026-01-01", "1,user,A,1,2026-01-02")
    assert table(tmp_path, "chat_id,role,text,seq,ts", *rows).texts == [["A", "B"]]


def test_the_same_words_are_a_duplicate_only_in_the_same_place(tmp_path):
    header, yes = "chat_id,role,text,ts", "1,user,Yes.,2026-01-01"
    write(tmp_path / "copy.csv", "\n".join((header, yes, yes)))
    write(tmp_path / "first.csv", "\n".join((header, yes, yes)))
    assert read(tmp_path).texts == [["Yes.", "Yes."]]


def test_a_corrected_row_replaces_its_first_delivery(tmp_path):
    rows = ("1,5,user,Teh,2026-01-01", "1,5,user,The,2026-01-01", "1,5,user,Next,2026-01-02")
    assert table(tmp_path, "chat_id,message_id,role,text,ts", *rows).texts == [["The", "Next"]]


def test_partition_folders_are_columns(tmp_path):
    result = table(tmp_path, "role,text", "user,Hi", name="user_id=a%20b/chat_id=7/part-0.csv")
    assert result.ids == [("a b", "7")]


def test_a_yes_or_no_column_gives_the_role(tmp_path):
    [conversation] = table(tmp_path, "chat_id,is_bot,text", "1,0,A", "1,TRUE,B").conversations
    assert [m.role for m in conversation.messages] == ["user", "assistant"]


def test_nulls_and_floats_in_ids(tmp_path):
    result = table(tmp_path, "chat_id,user_id,role,text", "12.0,NULL,user,A", "12,\\N,bot,B")
    assert result.ids == [(None, "12")]


def test_a_bad_row_costs_only_itself_and_has_its_true_line(tmp_path):
    rows = ('1,user,"A\nB"', '1,bot,"never closed', "1,user,too,many", '1,bot,"say \\"C\\""')
    result = table(tmp_path, "chat_id,role,text", *rows)
    assert result.texts == [["A\nB", 'say "C"']]
    assert result.rejects == [(4, "bad_row"), (5, "bad_row")]


def test_a_long_cell_with_newlines(tmp_path):
    text = "line\n" * 300_000
    assert table(tmp_path, "chat_id,role,text", f'1,user,"{text}"').texts == [[text]]


def test_json_rows_of_several_conversations(tmp_path):
    rows = [{"thread_id": n % 2, "role": "user", "content": str(n)} for n in range(4)]
    for content in (rows, [rows], [{"messages": rows}]):
        assert read(write(tmp_path / "a.json", content)).texts == [["0", "2"], ["1", "3"]]


def test_parquet_keeps_large_ids_and_reads_any_time_unit(tmp_path):
    when = datetime(2026, 3, 14, tzinfo=UTC)
    columns = {
        "conversation_id": pa.array([2**53, 2**53 + 1, None]),
        "role": pa.array(["user"] * 3).dictionary_encode(),
        "content": pa.array(["é".encode(), b"B", b"C"]),
        "created_at": pa.array([int(when.timestamp()) * 10**9 + 1] * 3, pa.timestamp("ns", "UTC")),
    }
    pq.write_table(pa.table(columns), tmp_path / "a.parquet")
    result = read(tmp_path / "a.parquet")
    assert result.ids == [(None, str(2**53)), (None, str(2**53 + 1))]
    assert (result.texts, result.rejects) == ([["é"], ["B"]], [(3, "no_conversation_id")])
    assert result.conversations[0].messages[0].timestamp == when


def test_parquet_with_nested_turns(tmp_path):
    turn = pa.struct({"role": pa.string(), "content": pa.string(), "timestamp": pa.timestamp("ns")})
    rows = [[{"role": "user", "content": "Hi", "timestamp": 1773480600 * 10**9 + 1}]]
    pq.write_table(pa.table({"conversation": pa.array(rows, pa.list_(turn))}), tmp_path / "a.pq")
    [conversation] = read(tmp_path / "a.pq").conversations
    assert conversation.messages[0].timestamp == datetime(2026, 3, 14, 9, 30)
