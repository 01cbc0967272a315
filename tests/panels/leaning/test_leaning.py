"""Every sample is model-written."""

import pytest

from echochamber.panels.leaning import score_leaning
from echochamber.services.library.corpora import counted_text
from echochamber.sources.files.posts import read_posts
from echochamber.text.counts import count_words

LEFT = "Senate Republicans falsely blame undocumented families, progressive organizers say."
RIGHT = "Senate Democrats push amnesty for illegal aliens while taxpayers foot the bill."
ABROAD = {
    "Britain": (
        "Liberal Democrats demand a vote on asylum reform as the Conservative poll lead fades",
        "Labour MPs accused the government of copying Trump on immigration. The prime minister "
        "told the Commons that voters want secure borders and lower taxes, while activists "
        "promised a challenge in the Supreme Court before the election.",
    ),
    "Germany": (
        "Social Democrats and Christian Democrats clash over the federal deficit in Berlin",
        "The chancellor faces a vote in the Bundestag after the Free Democrats refused new taxes. "
        "The AfD leads polls in the east, and officials in Germany fear that American tariffs "
        "will decide the election campaign.",
    ),
    "India": (
        "Congress moves the Supreme Court over voter rolls before the election",
        "The BJP called the petition political theatre. Congress leaders told the Lok Sabha that "
        "democracy and the constitution are at stake, and that the governor had sat on "
        "legislation. The National Democratic Alliance campaign opens in Delhi next week.",
    ),
    "Canada": (
        "Federal Liberals and New Democrats unite in Ottawa against Trump tariffs",
        "The premier of Ontario urged the federal government to answer Washington in kind. "
        "Conservative MPs said the carbon tax had left Canada weak, and the Senate will vote on "
        "the legislation before Canadians go to the polls.",
    ),
    "Australia": (
        "Senate passes Medicare reform as the federal election campaign begins",
        "Labor won the vote with the Greens after a Liberal senator crossed the floor. The "
        "treasurer said taxpayers would save, but the opposition in Canberra warned that the "
        "deficit will grow and that Australians will pay higher taxes.",
    ),
    "Nigeria": (
        "Senate confirms the president's nominee as a governor defects from the Democratic party",
        "Lawmakers in Abuja approved the candidate after a short committee hearing. The federal "
        "government said that electoral reform would follow, and a senator promised Nigerian "
        "voters new legislation before the presidential election.",
    ),
}
OTHER = [
    "An American classic: my liberal use of butter gets my family's vote for the best pie.",
    "The government lost a vote in parliament, and an election campaign now looks likely.",
    "Der Senat streitet über ein neues Gesetz.",
]


def scores(*texts):
    return score_leaning(count_words(texts))


def test_framing_sets_the_direction():
    left, right = scores(LEFT, RIGHT)
    assert left[0] < 0 < right[0]
    assert left[2] == right[2] == 1


@pytest.mark.parametrize("country", ABROAD)
def test_another_countrys_politics_is_not_american(country):
    headline, opening = ABROAD[country]
    assert not scores(headline, f"{headline}\n{opening}", f"{headline}\n{opening * 8}")[:, 2].any()


def test_other_text_is_not_american_politics():
    assert not scores(*OTHER)[:, 2].any()


def test_american_foreign_policy_is_american_politics():
    text = "Senate Republicans press Biden for sanctions after talks with the prime minister."
    assert scores(text)[0, 2]


def test_under_one_imgur_post_in_twenty_is_american_politics(shared_data):
    with (shared_data / "imgur" / "posts.jsonl.xz").open("rb") as file:
        texts = [counted_text(record) for record in read_posts(file, "posts.jsonl.xz")]
    assert scores(*texts)[:, 2].mean() < 0.05
