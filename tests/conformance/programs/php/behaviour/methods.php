<?php

class Counter
{
    private $count;

    public function __construct($count)
    {
        $this->count = $count;
    }

    public function add($amount)
    {
        $this->count += $amount;
    }

    public function count()
    {
        return $this->count;
    }
}

function run()
{
    $first = new Counter(1);
    $second = new Counter(10);
    $first->add(2);
    out($first->count(), $second->count());
}
